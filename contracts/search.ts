// Every search ignores case, and wants each of its words.

const BEYOND_ASCII = /[\u0080-\uffff]/;

/** The field that `q` searches, and the form in which it and names to sort by are stored. */
export function folded(...texts: (string | null | undefined)[]): string {
  const text = texts.filter(Boolean).join('\n');
  return (BEYOND_ASCII.test(text) ? text.normalize('NFKC') : text).toLowerCase();
}

/** The words of a search, in the form of the text that they are looked for in. */
export function wordsOf(q: string | undefined): string[] {
  return folded(q).split(/\s+/).filter(Boolean);
}
