import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { invalid } from '../../contracts/errors.ts';
import type { ReadOptions } from '../upload-types.ts';
import {
  askEncoding,
  examples,
  rankCodePages,
  UNREADABLE,
  wordsBeyondAscii,
} from './code-pages.ts';
import { quoted, STRICT_ASKS, unreadable } from './refusals.ts';

export interface DecodedText {
  text: string;
  encoding: string;
  warnings: string[];
}

const BYTE_ORDER_MARKS: [hex: string, encoding: string][] = [
  ['efbbbf', 'utf-8'],
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

function markedEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 4);
  return BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1];
}

/** Without a mark, UTF-16 shows by the zero byte beside each digit, separator and line end. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, 4096);
  const even = start.filter((byte, index) => byte === 0 && index % 2 === 0).length;
  const odd = start.filter((byte, index) => byte === 0 && index % 2 === 1).length;
  if (Math.max(even, odd) < Math.max(2, start.length / 16)) return undefined;
  if (odd > even * 4) return 'utf-16le';
  return even > odd * 4 ? 'utf-16be' : undefined;
}

function looksBinary(text: string): boolean {
  const start = text.slice(0, 4096);
  const controls = start.match(/(?![\t-\r\x80-\x9f])\p{Cc}/gu)?.length ?? 0;
  return start.startsWith('%PDF-') || controls > Math.max(4, start.length / 20);
}

/** UTF-8 with a few stray bytes would turn to garbage as a whole under any code page. */
function isPartlyUtf8(words: string[]): boolean {
  const valid = words.filter((word) => isUtf8(Buffer.from(word, 'latin1')));
  return valid.length > words.length / 2 || valid.some((word) => /[a-z]\xc3|\xc3.[a-z]/.test(word));
}

function decode(bytes: Buffer, encoding: string): string {
  const utf8 = /^utf-?8$/.test(encoding);
  const text = utf8 ? bytes.toString('utf8') : iconv.decode(bytes, encoding);
  if (/^utf-?16/.test(encoding) && bytes.length % 2 === 1) {
    throw unreadable('The file is UTF-16 text that ends in the middle of a character.');
  }
  const lost = text.indexOf('\ufffd');
  if (lost >= 0 && !(utf8 ? isUtf8(bytes) : encoding.startsWith('utf'))) {
    const line = text.slice(0, lost).split(/\r\n?|\n/).length;
    throw unreadable(
      `Line ${line} is not valid ${encoding}: the file has another encoding, or mixes two. ` +
        'Choose its encoding, or save it as "CSV UTF-8".',
    );
  }
  return text;
}

/** Drops byte order marks, and the padding and end-of-file mark that old exporters leave. */
function withoutMarks(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\0' || text[end - 1] === '\x1a') end--;
  return text.slice(0, end).replace(/^\ufeff+/, '');
}

export function knownEncoding(name: string): string {
  const encoding = name.trim().toLowerCase();
  if (!iconv.encodingExists(encoding) || /^(hex|base64|binary)$/.test(encoding)) {
    throw invalid({ encoding: `${quoted(name)} is not a known encoding` });
  }
  // Files labelled Latin-1 are Windows-1252 in practice, with € and curly quotes.
  return /^(latin-?1|iso-?8859-1)$/.test(encoding) ? 'windows-1252' : encoding;
}

function contradicts(bytes: Buffer, saved: string): boolean {
  if (isAscii(bytes)) return false;
  if (/^utf-?8$/.test(saved)) return !isUtf8(bytes);
  return isUtf8(bytes) || UNREADABLE.test(iconv.decode(bytes, saved));
}

/** Picks the encoding of a file that has no byte order mark, when the user has not named one. */
function settleEncoding(
  bytes: Buffer,
  options: ReadOptions,
  titles: string[],
): Omit<DecodedText, 'text'> {
  const saved = options.saved?.encoding && knownEncoding(options.saved.encoding);
  if (saved && !contradicts(bytes, saved)) return { encoding: saved, warnings: [] };
  const utf8 = isUtf8(bytes);
  if (utf8 && !saved) return { encoding: 'utf-8', warnings: [] };
  const words = wordsBeyondAscii(bytes);
  if (!utf8 && isPartlyUtf8(words)) return { encoding: 'utf-8', warnings: [] };

  const { ranked, plausible } = rankCodePages(words, titles);
  if (saved) {
    const doubt = `The configuration expects the encoding ${saved}, and this file has another.`;
    throw askEncoding(doubt, words, utf8 ? ['utf-8', ...ranked] : ranked);
  }
  const [encoding] = ranked;
  if (options.strict || !plausible || !encoding) {
    throw askEncoding('The file does not say which encoding it uses.', words, ranked);
  }
  const warning =
    `The file is not Unicode and was read as ${encoding}, which gives ` +
    `${quoted(examples(words)(encoding))}. If that is wrong, choose its encoding. ${STRICT_ASKS}`;
  return { encoding, warnings: [warning] };
}

export function decodeText(bytes: Buffer, options: ReadOptions, titles: string[]): DecodedText {
  const answer = options.encoding ? knownEncoding(options.encoding) : undefined;
  const known = markedEncoding(bytes) ?? answer ?? unmarkedUtf16(bytes);
  const start = iconv.decode(bytes.subarray(0, 16_384), known ?? 'latin1');
  if (looksBinary(withoutMarks(start))) {
    throw unreadable('The file is neither a workbook nor a text file.');
  }
  const { encoding, warnings } = known
    ? { encoding: known, warnings: [] }
    : settleEncoding(bytes, options, titles);
  return { text: withoutMarks(decode(bytes, encoding)), encoding, warnings };
}
