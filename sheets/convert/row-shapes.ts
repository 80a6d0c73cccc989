import { type GridRow, holdsValue, type RawCell, textOf, valuesOf } from '../read/grid.ts';
import { commonest } from '../read/header.ts';
import type { FileTable } from '../read/read-table.ts';
import { quoted } from '../read/refusals.ts';

const UNIT = /^(?:\(\D{1,20}\d?\)|\[\D{1,20}\d?\]|[-=_]{3,})$/;
const BARE_UNIT =
  /^(?:units?|[kmµ]?g|[kcm]?m[²³23]?|m?l|pcs|%|°[CF]|\p{Sc}|-|text|date|number|[ymd]{2,4}[-/.][ymd]{2,4}[-/.][ymd]{2,4})$/iu;

/** A text row with too many values has them in the wrong columns, and one cut short may too. */
function widthFault(row: GridRow, titles: number, usual: number): string | undefined {
  const count = row.cells.length;
  if (count === titles) return undefined;
  const counts = `The row has ${count} ${count === 1 ? 'value' : 'values'} and the header has ${titles}`;
  if (count > titles) {
    const extra = row.cells.slice(titles).find(holdsValue);
    if (extra === undefined && count <= usual) return undefined;
    const example = extra === undefined ? '' : `: ${quoted(textOf(extra))} has no column`;
    return `${counts}${example}. Put quotes around a value that holds the separator`;
  }
  if (count === 1) return counts;
  return row.unfinished && count < usual
    ? `${counts}. The file may have been cut short`
    : undefined;
}

function checkWidths(table: FileTable): void {
  const { header, rows, positions, warnings } = table;
  const usual = commonest(rows.map((row) => row.cells.length));
  for (const row of rows) row.fault ??= widthFault(row, header.cells.length, usual);
  const last = Math.max(...positions);
  const short = rows.filter((row) => !row.fault && row.cells.length <= last);
  if (!short[0]) return;
  warnings.push(
    `Some rows have fewer values than the header (${short.length}, from row ${short[0].number}). ` +
      'The missing ones at the end are read as empty.',
  );
}

function checkRepeatedHeaders({ header, rows }: FileTable): void {
  const titles = header.cells.map((cell) => textOf(cell).trim());
  // Files that were joined keep their byte order marks, which hide the quote that follows.
  const bare = (cell: RawCell): string =>
    textOf(cell)
      .replace(/^\ufeff"(.*)"$/, '$1')
      .trim();
  for (const row of rows) {
    if (titles.every((title, at) => bare(row.cells[at]) === title)) {
      row.fault = 'The row repeats the header';
    }
  }
}

function checkUnits({ rows: [row, next] }: FileTable): void {
  const looksLikeUnits = (candidate: GridRow): boolean => {
    const texts = valuesOf(candidate).map((cell) => textOf(cell).trim());
    const units = texts.every((text) => UNIT.test(text) || BARE_UNIT.test(text));
    return units && texts.some((text) => text.length > 1);
  };
  if (!row || !next || !looksLikeUnits(row) || looksLikeUnits(next)) return;
  // A list of units is data, and a lone value could be anything.
  if (next.cells.some((cell) => /^\W*\d/.test(textOf(cell)))) {
    row.fault = `The row holds units or notes, such as ${quoted(textOf(valuesOf(row)[0]))}, and no data`;
  }
}

/** Lone values that an empty row sets apart below a wider table, such as "Source: ledger". */
function checkFootnotes({ rows }: FileTable): void {
  const isLone = (row: GridRow): boolean => valuesOf(row).length === 1;
  const end = rows.findLastIndex((row) => !isLone(row));
  const [last, note] = [rows[end], rows[end + 1]];
  if (!last || !note || note.number === last.number + 1) return;
  if (!/\S[\s:]+\S/.test(textOf(valuesOf(note)[0]))) return;
  if (rows.slice(0, end).some((row) => !row.fault && isLone(row))) return;
  for (const row of rows.slice(end + 1)) {
    row.fault = `${quoted(textOf(valuesOf(row)[0]))} is a note below the table, and no data`;
  }
}

function checkUntitledColumns({ header, rows, warnings }: FileTable): void {
  const titled = Array.from(header.cells, (cell) => textOf(cell).trim() !== '');
  const stray = (cell: RawCell, at: number): boolean => !titled[at] && holdsValue(cell);
  const row = rows.find(({ fault, cells }) => !fault && cells.some(stray));
  if (!row) return;
  const example = quoted(textOf(row.cells.find(stray)));
  warnings.push(
    `Values with no title above them are left out, such as ${example} in row ${row.number}.`,
  );
}

/** Sets `fault` on the rows whose shape shows that they are not records. */
export function markMisshapenRows(table: FileTable): void {
  if (table.detected.format === 'csv') checkWidths(table);
  checkRepeatedHeaders(table);
  checkUnits(table);
  checkFootnotes(table);
  checkUntitledColumns(table);
}
