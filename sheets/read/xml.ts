import iconv from 'iconv-lite';
import { damaged } from './refusals.ts';

export interface XmlElement {
  /** The start tag's text after the name. */
  attributes: string;
  body: string;
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const startTags = new Map<string, RegExp>();
const attributePatterns = new Map<string, RegExp>();

function cached(cache: Map<string, RegExp>, name: string, make: () => RegExp): RegExp {
  const pattern = cache.get(name) ?? make();
  cache.set(name, pattern);
  return pattern;
}

/** A part's text without comments and CDATA, so that every `<` in it starts a tag. */
export function xmlText(part: Buffer): string {
  const utf16 = part[0] === 0xff || part[0] === 0xfe || part[0] === 0 || part[1] === 0;
  const xml = utf16 ? iconv.decode(part, 'utf-16') : part.toString('utf8');
  if (!xml.includes('<!')) return xml;
  return xml.replace(/<!--.*?(?:-->|$)|<!\[CDATA\[(.*?)(?:\]\]>|$)/gs, (_, data?: string) =>
    (data ?? '').replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
  );
}

/** Each element of this name, under any prefix. Elements of one name must not nest. */
export function* elements(xml: string, name: string): Generator<XmlElement> {
  const startTag = cached(
    startTags,
    name,
    () =>
      new RegExp(
        `<((?:[\\w.-]+:)?${name})(?=[\\s/>])((?:[^<>"']+(?=[>"'])|"[^"<]*"|'[^'<]*')*)>`,
        'g',
      ),
  );
  let from = 0;
  for (;;) {
    startTag.lastIndex = from;
    const found = startTag.exec(xml);
    if (!found) return;
    const attributes = found[2] ?? '';
    const start = startTag.lastIndex;
    from = attributes.endsWith('/') ? start : endTag(xml, found[1] ?? name, start);
    yield { attributes, body: xml.slice(start, from) };
  }
}

function endTag(xml: string, name: string, from: number): number {
  const opening = `</${name}`;
  for (let at = xml.indexOf(opening, from); at >= 0; at = xml.indexOf(opening, at + 1)) {
    const next = xml.charAt(at + opening.length);
    if (next === '>' || next.trim() === '') return at;
  }
  throw damaged(`<${name}> is not closed`);
}

export function element(xml: string, name: string): XmlElement | undefined {
  for (const found of elements(xml, name)) return found;
  return undefined;
}

export function attribute(of: XmlElement | undefined, name: string): string | undefined {
  const pattern = cached(
    attributePatterns,
    name,
    () => new RegExp(`\\s(?:[\\w.-]+:)?${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)')`),
  );
  const found = pattern.exec(of?.attributes ?? '');
  return found ? unescapeXml(found[1] ?? found[2] ?? '') : undefined;
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true';
}

export function unescapeXml(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(#x[\da-fA-F]+|#\d+|lt|gt|amp|quot|apos);/g, (_, name: string) => {
    if (!name.startsWith('#')) return ENTITIES[name] ?? '';
    const code = Number(`0${name.slice(1)}`);
    if (code > 0x10ffff) throw damaged(`&${name}; is no character`);
    return String.fromCodePoint(code);
  });
}
