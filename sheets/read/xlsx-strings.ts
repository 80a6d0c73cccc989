import { elements, unescapeXml } from './xml.ts';

const PLAIN = /^<t(?: xml:space="preserve")?>([^<]*)<\/t>$/;

/** Undoes XML's escapes, then the workbook's own `_x000D_`. */
export function cellText(escaped: string): string {
  const text = unescapeXml(escaped.includes('\r') ? escaped.replace(/\r\n?/g, '\n') : escaped);
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** The text of a shared or inline string: its runs joined, without the phonetic guides. */
export function richText(xml: string): string {
  const plain = PLAIN.exec(xml);
  if (plain) return cellText(plain[1] ?? '');
  const guides = xml.search(/<(?:[\w.-]+:)?rPh[\s>]/);
  const runs = elements(guides < 0 ? xml : xml.slice(0, guides), 't');
  return Array.from(runs, (run) => cellText(run.body)).join('');
}

export function sharedStrings(xml: string): string[] {
  return Array.from(elements(xml, 'si'), (item) => richText(item.body));
}
