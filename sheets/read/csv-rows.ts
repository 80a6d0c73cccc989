import { type GridRow, holdsValue } from './grid.ts';
import { unreadable } from './refusals.ts';

const QUOTE = 34;
const SPACE = 32;
const CR = 13;
const LF = 10;
/** No spreadsheet is wider. A little more is kept, which is enough to refuse the row or the file. */
const WIDEST = 16_384;

export interface CsvDialect {
  /** Empty for a file of one column. */
  separator: string;
  /** Spaces around unquoted values are layout, as in `a, b, c`. */
  padded: boolean;
}

export interface CsvRows {
  rows: GridRow[];
  /** Set when a stray quote hides where the later rows begin. */
  failure?: Error;
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

function skipSpaces(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) === SPACE) at++;
  return at;
}

function fieldEnd(text: string, from: number, separator: number): number {
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === separator || code === LF || code === CR) return at;
  }
  return text.length;
}

function addCell({ cells }: GridRow, value: string): void {
  if (cells.length < WIDEST || (value !== '' && cells.length < WIDEST * 2)) cells.push(value);
}

function hasLoneQuote(value: string): boolean {
  return value.includes('"') && value.split('"').length % 2 === 0;
}

function unclosed(row: number): Error {
  return unreadable(
    `Row ${row} opens a quote (") that is not closed, so the rows after it cannot be told apart.`,
  );
}

/**
 * Splits RFC 4180 text into at most `most` rows. It is ours because the usual parsers either take
 * one kind of line end per file, or let a stray quote swallow the following rows without a word.
 */
export function csvRows(text: string, dialect: CsvDialect, most: number): CsvRows {
  const separator = dialect.separator === '' ? -1 : dialect.separator.charCodeAt(0);
  const rows: GridRow[] = [];
  let row: GridRow = { number: 1, cells: [] };
  let at = 0;
  while (at <= text.length && rows.length < most) {
    if (row.cells.length === 0 && text.charCodeAt(at) === LF) {
      row.number++;
      at++;
      continue;
    }
    const first = skipSpaces(text, at);
    let end: number;
    if (text.charCodeAt(first) === QUOTE) {
      const closing = closingQuote(text, first);
      if (closing < 0) return { rows, failure: unclosed(row.number) };
      const value = text.slice(first + 1, closing);
      end = fieldEnd(text, closing + 1, separator);
      if (skipSpaces(text, closing + 1) === end) {
        addCell(row, value.replaceAll('""', '"'));
      } else if (/[\r\n]/.test(value)) {
        return { rows, failure: unclosed(row.number) };
      } else {
        addCell(row, text.slice(at, end));
        row.fault = 'A quoted value has text after its closing quote. Double the quotes inside it';
      }
    } else {
      end = fieldEnd(text, first, separator);
      const value = dialect.padded ? text.slice(first, end).trimEnd() : text.slice(at, end);
      if (hasLoneQuote(value) && row.cells.length < WIDEST) {
        (row.loneQuotes ??= []).push(row.cells.length);
      }
      addCell(row, value);
    }
    const stop = text.charCodeAt(end);
    at = end + (stop === CR && text.charCodeAt(end + 1) === LF ? 2 : 1);
    if (stop === separator) continue;
    if (end === text.length) row.unfinished = true;
    if (row.cells.some(holdsValue)) rows.push(row);
    row = { number: row.number + 1, cells: [] };
  }
  return { rows };
}
