import type { ValueType } from '../../../contracts/rows.ts';
import { cellText } from '../../row-file/lines.ts';
import { byteSet, tag, type ByteSink, type Tag } from '../byte-sink.ts';
import { cutText } from '../../../contracts/shorten.ts';
import { MAX_CELL_LENGTH } from '../excel-limits.ts';
import { dateSerial, DATETIME_LENGTH, datetimeSerial } from './dates.ts';
import { numberStyle } from './number-style.ts';
import { STYLE, STYLE_COUNT } from './styles.ts';
import { escapeXml } from './xml.ts';

/**
 * Writes the rest of a cell, after its `r="A1`. The sink already has room, unless the value needs
 * escaping. Returns false, having written nothing, if the value has to be text.
 */
type CellWriter = (
  sink: ByteSink,
  rows: Buffer,
  start: number,
  end: number,
  scale: number,
) => boolean;

const VALUE_START = Array.from({ length: STYLE_COUNT }, (_, style) => tag(`" s="${style}"><v>`));
const VALUE_END = tag('</v></c>');
const TEXT_START = tag('" t="inlineStr"><is><t>');
const TEXT_END = tag('</t></is></c>');
const BOOLEANS = [
  { text: Buffer.from('true'), xml: tag(`" s="${STYLE.boolean}" t="b"><v>1</v></c>`) },
  { text: Buffer.from('false'), xml: tag(`" s="${STYLE.boolean}" t="b"><v>0</v></c>`) },
];
/** A number cell is a float, and this many digits tell any two floats apart. */
const FLOAT_DIGITS = 17;
const SPACE = 0x20;
const UNDERSCORE = 0x5f;
const X = byteSet('xX');
/** 0xEF starts U+FFFE and U+FFFF. */
const NOT_PLAIN = byteSet('&<>\\\xef').fill(1, 0, SPACE);

function startValue(sink: ByteSink, style: number): void {
  sink.putTag(VALUE_START[style] as Tag);
}

function putSerial(sink: ByteSink, serial: number | undefined, style: number): boolean {
  if (serial === undefined) return false;
  startValue(sink, style);
  sink.putAscii(String(serial));
  sink.putTag(VALUE_END);
  return true;
}

/** A decimal can have thousands of digits. Those that a float has no room for are left out. */
function floatText(number: string): string {
  if (/e/i.test(number)) return String(Number(number));
  const first = number.search(/[1-9]/);
  const point = number.indexOf('.');
  const end = first + FLOAT_DIGITS + (point > first ? 1 : 0);
  return String(Number(number.slice(0, Math.max(end, point))));
}

const putNumber: CellWriter = (sink, rows, start, end, scale) => {
  const style = numberStyle(rows, start, end, scale);
  if (style === undefined) return false;
  startValue(sink, style);
  if (end - start <= FLOAT_DIGITS) sink.put(rows, start, end);
  else sink.putAscii(floatText(rows.toString('latin1', start, end)));
  sink.putTag(VALUE_END);
  return true;
};

const putBoolean: CellWriter = (sink, rows, start, end) => {
  for (const { text, xml } of BOOLEANS) {
    let matched = 0;
    while (matched < text.length && rows[start + matched] === text[matched]) matched++;
    if (matched === text.length && matched === end - start) {
      sink.putTag(xml);
      return true;
    }
  }
  return false;
};

export const TYPED_WRITERS: Record<ValueType, CellWriter | undefined> = {
  text: undefined,
  integer: putNumber,
  decimal: putNumber,
  boolean: putBoolean,
  date: (sink, rows, start, end) => putSerial(sink, dateSerial(rows, start, end), STYLE.date),
  datetime(sink, rows, start, end) {
    const style = end - start > DATETIME_LENGTH ? STYLE.milliseconds : STYLE.seconds;
    return putSerial(sink, datetimeSerial(rows, start, end), style);
  },
};

/** The end of a string cell's tag, and its content. */
export function inlineString(text: string): string {
  const content = escapeXml(cutText(text, MAX_CELL_LENGTH));
  return ` t="inlineStr"><is><t xml:space="preserve">${content}</t></is></c>`;
}

export function putText(sink: ByteSink, rows: Buffer, start: number, end: number): void {
  if (isPlain(rows, start, end)) {
    sink.putTag(TEXT_START);
    sink.put(rows, start, end);
    sink.putTag(TEXT_END);
    return;
  }
  const xml = '"' + inlineString(cellText(rows, start, end));
  sink.reserve(xml.length * 3);
  sink.putText(xml);
}

/** Whether the bytes can go into the XML as they are. */
function isPlain(rows: Buffer, start: number, end: number): boolean {
  if (end - start > MAX_CELL_LENGTH) return false;
  if (rows[start] === SPACE || rows[end - 1] === SPACE) return false;
  for (let at = start; at < end; at++) {
    const byte = rows[at] ?? 0;
    if (NOT_PLAIN[byte] === 1 || (byte === UNDERSCORE && X[rows[at + 1] ?? 0] === 1)) return false;
  }
  return true;
}
