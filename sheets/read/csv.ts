import { type Grid, type GridRow, holdsValue, textOf } from './grid.ts';
import { unreadable } from './refusals.ts';

const QUOTE = 34;
const SPACE = 32;
const CR = 13;
const LF = 10;
/** No spreadsheet is wider. A little more is kept, which is enough to refuse the row or the file. */
const WIDEST = 16_384;

interface CsvDialect {
  /** Empty for a file of one column. */
  separator: string;
  /** Spaces around unquoted values are layout, as in `a, b, c`. */
  padded: boolean;
}

interface CsvRows {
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
 * Splits RFC 4180 text into at most `most` rows. The CSV libraries either allow only one kind of
 * line end in a file, or let a stray quote swallow the rows after it: see docs/architecture.md.
 */
function csvRows(text: string, dialect: CsvDialect, most: number): CsvRows {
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

/** When two fit equally the earlier wins, since a comma may also be a decimal mark. */
const SEPARATORS = ['\t', ';', '|', ','];
const SEPARATOR_LINE = /^"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n?|\n)/i;

/** Every value but the first starts with a space, or every value but the last ends with one. */
function isPadded(row: GridRow): boolean {
  const texts = row.cells.map(textOf);
  return (
    texts.slice(1).every((text) => text === '' || text.startsWith(' ')) ||
    texts.slice(0, -1).every((text) => text.endsWith(' '))
  );
}

function gridOf(text: string, separator: string): Grid {
  const head = (count: number): GridRow[] =>
    csvRows(text, { separator, padded: false }, count).rows;
  return {
    separator,
    head,
    rows(most) {
      // The spaces around a quoted value are dropped with its quotes, so a letter stands in for it.
      const unquoted = text.slice(0, 100_000).replace(/"[^"]*"/g, 'x');
      const start = csvRows(unquoted, { separator, padded: false }, 50).rows;
      const width = Math.max(...start.map((row) => row.cells.length));
      const widest = start.find((row) => row.cells.length === width);
      const padded = widest !== undefined && width > 1 && isPadded(widest);
      const { rows, failure } = csvRows(text, { separator, padded }, most);
      if (failure) throw failure;
      return rows;
    },
  };
}

/** The text under each separator that it may have. The header decides among them. */
export function csvGrids(text: string): Grid[] {
  const [line, declared] = SEPARATOR_LINE.exec(text) ?? [];
  // Excel does not show this line, so it does not count as a row.
  if (line && declared) return [gridOf(text.slice(line.length), declared)];
  const present = SEPARATORS.filter((separator) => text.includes(separator));
  return ['', ...present].map((separator) => gridOf(text, separator));
}
