import type { ResultColumn, RowChunk, RowStream } from '../../../contracts/rows.ts';
import { piped } from '../../row-file/piped.ts';
import { batches } from '../batches.ts';
import { MAX_COLUMNS, ROWS_PER_SHEET } from '../excel-limits.ts';
import { mapInOrder } from '../pool/in-order.ts';
import { convert, WORKERS } from '../pool/pool.ts';
import { textPiece, zip, type ZipPiece } from '../zip/zip.ts';
import { filterRange, fitWidths, sheetEnd, sheetStart } from './sheet.ts';
import { stylesXml } from './styles.ts';
import {
  contentTypesXml,
  packageLinksXml,
  sheetNames,
  sheetPath,
  workbookLinksXml,
  workbookXml,
} from './workbook.ts';

export interface XlsxOptions {
  /** Any text, such as the report's name; it is made legal. */
  sheetName: string;
  /** Rows below each sheet's header. The default is all that Excel holds. */
  rowsPerSheet?: number;
}

const FIXED_PARTS = [
  textPiece('_rels/.rels', packageLinksXml()),
  textPiece('xl/styles.xml', stylesXml()),
];
const FIRST_VALUE_ROW = 2;

export function toXlsx(stream: RowStream, options: XlsxOptions): AsyncIterable<Uint8Array> {
  return piped(stream.chunks, (chunks) => zip(workbookParts(stream.columns, chunks, options)));
}

/** The parts that list the sheets come last, when their number is known. */
async function* workbookParts(
  columns: ResultColumn[],
  chunks: AsyncIterable<RowChunk>,
  { sheetName, rowsPerSheet = ROWS_PER_SHEET }: XlsxOptions,
): AsyncGenerator<ZipPiece> {
  if (columns.length > MAX_COLUMNS) {
    throw new Error(
      `An Excel sheet holds at most ${MAX_COLUMNS} columns, and this result has ` +
        `${columns.length}. Use the CSV file instead.`,
    );
  }
  yield* FIXED_PARTS;
  const rowCounts = yield* sheetParts(columns, chunks, rowsPerSheet);
  const sheets = sheetNames(sheetName, rowCounts.length).map((name, index) => ({
    name,
    filterRange: filterRange(columns.length, rowCounts[index] ?? 0),
  }));
  yield textPiece('xl/workbook.xml', workbookXml(sheets));
  yield textPiece('xl/_rels/workbook.xml.rels', workbookLinksXml(sheets));
  yield textPiece('[Content_Types].xml', contentTypesXml(sheets));
}

/** Returns each sheet's number of rows. */
async function* sheetParts(
  columns: ResultColumn[],
  chunks: AsyncIterable<RowChunk>,
  rowsPerSheet: number,
): AsyncGenerator<ZipPiece, number[]> {
  let widths = fitWidths(columns);
  const converted = mapInOrder(batches(chunks, rowsPerSheet), WORKERS + 1, async (batch) => {
    if (batch.offset === 0) widths = fitWidths(columns, batch);
    const firstRow = FIRST_VALUE_ROW + (batch.offset % rowsPerSheet);
    const piece = await convert('xlsx', { bytes: batch.bytes, columns, firstRow });
    return { piece, rows: batch.rows };
  });

  const finished: number[] = [];
  let rowCount = 0;
  const name = (): string => `xl/${sheetPath(finished.length)}`;
  for await (const { piece, rows } of converted) {
    if (rowCount === rowsPerSheet) {
      yield textPiece(name(), sheetEnd(columns.length, rowCount));
      finished.push(rowCount);
      rowCount = 0;
    }
    if (rowCount === 0) yield textPiece(name(), sheetStart(columns, widths));
    yield { name: name(), ...piece };
    rowCount += rows;
  }
  if (rowCount === 0) yield textPiece(name(), sheetStart(columns, widths));
  yield textPiece(name(), sheetEnd(columns.length, rowCount));
  return [...finished, rowCount];
}
