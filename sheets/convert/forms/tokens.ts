/** Text in double quotes, with backslash escapes. */
export const QUOTED = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;

/** Splits all of the text by a global, sticky pattern, or gives nothing if some is left over. */
export function tokensOf(text: string, pattern: RegExp): string[] | undefined {
  const tokens = text.match(pattern) ?? [];
  return tokens.join('').length === text.length ? tokens : undefined;
}

export function unescaped(text: string): string {
  return text.replace(/\\(.)/gs, '$1');
}

/** Quotes a text in the way that arrays, ranges and records all accept. */
export function inQuotes(text: string): string {
  const isBare = /^[\w.:+-]+$/.test(text) && !/^null$/i.test(text);
  return isBare ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
}
