import type { Detected } from '../../contracts/upload-rules.ts';
import type { FileLimits, ReadOptions } from '../upload-types.ts';
import { checkTitles, chooseGrid, HEADER_SEARCH_ROWS } from './choose-grid.ts';
import { type GridRow, holdsValue, textOf } from './grid.ts';
import { headerWithTitles } from './header.ts';
import { likelyHeader } from './likely-header.ts';
import { openFile } from './open-file.ts';
import { quoted, tooLarge } from './refusals.ts';

/** A file's table: its header, and every row below that holds a value. */
export interface FileTable {
  header: GridRow;
  rows: GridRow[];
  /** Where each wanted title is in a row. */
  positions: number[];
  date1904: boolean;
  detected: Detected;
  warnings: string[];
}

function checkSize(header: GridRow, rows: GridRow[], limits: FileLimits): void {
  const { maxUploadRows, maxUploadColumns } = limits;
  const over = (limit: number, what: string): Error =>
    tooLarge(
      `The file has more than ${limit.toLocaleString('en-US')} ${what}, which is the limit.`,
    );
  if (rows.length > maxUploadRows) throw over(maxUploadRows, 'rows');
  const all = [header, ...rows];
  if (all.every((row) => row.cells.length <= maxUploadColumns)) return;
  const used = new Set<number>();
  for (const row of all) {
    row.cells.forEach((cell, column) => holdsValue(cell) && used.add(column));
    if (used.size > maxUploadColumns) throw over(maxUploadColumns, 'columns');
  }
}

/** Finds the table with these titles. Without titles, every titled column is taken. */
export async function readTable(
  bytes: Uint8Array,
  titles: string[] | undefined,
  options: ReadOptions,
  limits: FileLimits,
): Promise<FileTable> {
  const source = await openFile({ bytes, options, titles: titles ?? [], limits });
  const chosen = chooseGrid(source, options.sheet, (head) =>
    titles ? headerWithTitles(head, titles) : likelyHeader(head),
  );
  const { grid, header } = chosen;
  const all = grid.rows(limits.maxUploadRows + HEADER_SEARCH_ROWS + 2);
  const rows = all.filter((row) => row.number > header.row.number);
  checkSize(header.row, rows, limits);
  if (titles) checkTitles(chosen, titles);

  const positions = header.matches.flat();
  const ignoredColumns = header.row.cells
    .map((cell) => textOf(cell).trim())
    .filter((title, column) => title !== '' && !positions.includes(column));
  const sheets = source.grids.flatMap(({ sheet }) => sheet ?? []);
  const detected: Detected = {
    format: source.format,
    ...(source.encoding && { encoding: source.encoding }),
    ...(grid.separator && { separator: grid.separator }),
    ...(grid.sheet !== undefined && { sheet: grid.sheet, sheets }),
    headerRow: header.row.number,
    ignoredColumns,
  };
  const warnings = [...source.warnings];
  const hidden = rows.filter((row) => row.hidden);
  if (hidden[0]) {
    warnings.push(
      `${quoted(grid.sheet ?? '')} has hidden or filtered rows (${hidden.length}, from row ` +
        `${hidden[0].number}). They are read like the others.`,
    );
  }
  return {
    header: header.row,
    rows,
    positions,
    date1904: source.date1904 ?? false,
    detected,
    warnings,
  };
}
