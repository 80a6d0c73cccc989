import iconv from 'iconv-lite';
import { SaxesParser } from 'saxes';
import { damaged } from './refusals.ts';

/** Names are without their namespace prefixes, which differ from one program to the next. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** Its own text, without that of its children. */
  text: string;
}

/** Parsed at a time, so that a reader who wants only the first rows does not wait for the rest. */
const SLICE_LENGTH = 16_384;

/** CDATA, a numbered character, a `&` that starts no entity, or a character that XML forbids. */
const SUSPECT =
  // eslint-disable-next-line no-control-regex
  /<!\[CDATA\[.*?(?:\]\]>|$)|&#(x[\da-fA-F]+|\d+);|&(?!(?:lt|gt|amp|quot|apos);)|[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/gs;

/**
 * Export scripts write `R&D`, control characters and the two halves of an emoji into cells, none of
 * which is valid XML. Each has only one meaning, so it is escaped as Excel would have done it.
 */
function escaped(found: string, number: string | undefined): string {
  if (found === '&') return '&amp;';
  if (found.startsWith('<')) return found;
  const code = number === undefined ? found.charCodeAt(0) : Number(`0${number}`);
  const isControl = code < 0x20 && !'\t\n\r'.includes(String.fromCharCode(code));
  const isForbidden =
    isControl || (code >= 0xd800 && code <= 0xdfff) || code === 0xfffe || code === 0xffff;
  return isForbidden ? `_x${code.toString(16).padStart(4, '0')}_` : found;
}

export function xmlText(part: Buffer): string {
  const utf16 = part[0] === 0xff || part[0] === 0xfe || part[0] === 0 || part[1] === 0;
  const xml = utf16 ? iconv.decode(part, 'utf-16') : part.toString('utf8');
  return xml.trimStart().replace(SUSPECT, escaped);
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Each element of this name, with all that it holds. `within` names an ancestor that it must have. */
export function* elements(xml: string, name: string, within?: string): Generator<XmlElement> {
  if (xml === '') return;
  const parser = new SaxesParser({ xmlns: false, position: false });
  const open: XmlElement[] = [];
  const finished: XmlElement[] = [];
  let isWithin = within === undefined;
  let attributes: XmlElement['attributes'] = {};

  function addText(text: string): void {
    const current = open.at(-1);
    if (current) current.text += text;
  }

  parser.on('attribute', ({ name: key, value }) => {
    if (!key.startsWith('xmlns:')) attributes[withoutPrefix(key)] ??= value;
  });
  parser.on('opentag', (tag) => {
    const tagName = withoutPrefix(tag.name);
    const parent = open.at(-1);
    if (parent || (isWithin && tagName === name)) {
      const opened: XmlElement = { name: tagName, attributes, children: [], text: '' };
      parent?.children.push(opened);
      open.push(opened);
    } else if (tagName === within) isWithin = true;
    attributes = {};
  });
  parser.on('closetag', (tag) => {
    const closed = open.pop();
    if (closed && open.length === 0) finished.push(closed);
    else if (!closed && withoutPrefix(tag.name) === within) isWithin = false;
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('error', ({ message }) => {
    throw damaged(`its XML is not valid: ${message.replace(/\.$/, '')}`);
  });

  for (let start = 0; start < xml.length; start += SLICE_LENGTH) {
    parser.write(xml.slice(start, start + SLICE_LENGTH));
    yield* finished.splice(0);
  }
  parser.close();
}

export function firstElement(xml: string, name: string): XmlElement | undefined {
  const [first] = elements(xml, name);
  return first;
}

export function childOf(parent: XmlElement, name: string): XmlElement | undefined {
  return parent.children.find((child) => child.name === name);
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true';
}
