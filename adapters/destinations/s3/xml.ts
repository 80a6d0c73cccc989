import { SaxesParser } from 'saxes';

export interface XmlNode {
  name: string;
  text: string;
  children: XmlNode[];
}

/** Gives `null` unless the text is a whole document. */
export function parseXml(text: string): XmlNode | null {
  const top: XmlNode = { name: '', text: '', children: [] };
  const open = [top];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name }) => {
    const node = { name, text: '', children: [] };
    open.at(-1)?.children.push(node);
    open.push(node);
  });
  parser.on('text', (piece) => {
    (open.at(-1) ?? top).text += piece;
  });
  parser.on('closetag', () => void open.pop());
  try {
    parser.write(text.trimStart()).close();
  } catch {
    return null;
  }
  return top.children[0] ?? null;
}

export function textOf(node: XmlNode | null, child: string): string {
  return node?.children.find(({ name }) => name === child)?.text ?? '';
}

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
