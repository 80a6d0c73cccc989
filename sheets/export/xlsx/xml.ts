export const XML_START = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const SCHEMAS = 'http://schemas.openxmlformats.org';
export const SPREADSHEET_NAMESPACE = `${SCHEMAS}/spreadsheetml/2006/main`;

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  // An XML parser would turn a bare CR into LF.
  '\r': '&#13;',
};
const FORBIDDEN = String.raw`[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]`;
/**
 * Readers decode `_x0041_`, and some accept fewer digits. So `_x0041` is escaped even without its
 * last `_`, which an escape that follows it could supply.
 */
const LOOKS_ESCAPED = `_(?=[xX][0-9a-fA-F]{1,4}(?:_|${FORBIDDEN}))`;
const NEEDS_ESCAPE = new RegExp(`[&<>"\\r]|${FORBIDDEN}|${LOOKS_ESCAPED}`, 'g');

export function escapeXml(text: string): string {
  return text.replace(NEEDS_ESCAPE, (found) => ENTITIES[found] ?? hexEscape(found));
}

function hexEscape(character: string): string {
  return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
}

/** `A` for 0, `AA` for 26. */
export function columnLetters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : columnLetters(Math.floor(index / 26) - 1) + last;
}
