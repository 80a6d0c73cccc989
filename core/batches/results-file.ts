import {
  MAX_LISTED_BYTES,
  MAX_PAGE_SIZE,
  MAX_SHOWN_MESSAGE_LENGTH,
  MAX_SHOWN_VALUE_LENGTH,
} from '../../contracts/limits.ts';
import { shorten } from '../../contracts/shorten.ts';
import type { Detected } from '../../contracts/upload-rules.ts';
import type { BadRow, GoodRow, UploadTarget } from '../../sheets/upload-types.ts';

/**
 * A stored format. The first line is a `Header` in JSON. Each further line is a block, a JSON list
 * of rows: first the bad rows, then all rows, so that a page of either is found without a scan.
 * Both are shortened for showing, so the bad rows that lost something by it follow again, whole.
 * Version 1 shortened nothing, and has no third list.
 */
export const RESULTS_FORMAT = { format: 'almanac-batch-results', version: 2 };

export type Row = (GoodRow | BadRow) & {
  /** The positions of the cells that are shortened. */
  shortened?: number[];
};

/** What a batch has to say that may quote its file, and so stays out of the log. */
export interface Findings {
  /** As it was then, with only the mapped columns. */
  target: UploadTarget;
  detected: Detected;
  warnings: string[];
  error: string | null;
  /** The load failed because its worker process died, so the same file may load next time. */
  lostWorker?: boolean;
}

export interface Block {
  bytes: number;
  good: number;
  bad: number;
}

export interface Header extends Findings {
  failures: Block[];
  rows: Block[];
  wholeFailures?: Block[];
}

interface Encoded {
  index: Block[];
  lines: Buffer[];
}

/** How much of a file passes between the server and a worker at a time. */
export const PIECE_BYTES = 1024 * 1024;
const BLOCK_ROWS = 250;
/** A block ends with the row that takes it past this many characters. */
const BLOCK_LENGTH = 256 * 1024;

export function isBad(row: Row): row is BadRow {
  return 'error' in row;
}

function isLong(cell: string | null): cell is string {
  return cell !== null && cell.length > MAX_SHOWN_VALUE_LENGTH;
}

function isShownWhole(row: Row): boolean {
  if (row.cells.some(isLong)) return false;
  if (!isBad(row)) return true;
  return row.misshapen === undefined && row.error.length <= MAX_SHOWN_MESSAGE_LENGTH;
}

/** The row as an answer may repeat it. */
export function shown(row: Row): Row {
  if (isShownWhole(row)) return row;
  const shortened = row.cells.flatMap((cell, position) => (isLong(cell) ? position : []));
  return {
    row: row.row,
    cells: row.cells.map((cell) => cell && shorten(cell, MAX_SHOWN_VALUE_LENGTH)),
    ...(isBad(row) && { error: shorten(row.error, MAX_SHOWN_MESSAGE_LENGTH) }),
    ...(shortened.length > 0 && { shortened }),
  };
}

function lengthOf(row: Row): number {
  let length = isBad(row) ? row.error.length + (row.misshapen?.length ?? 0) : 0;
  for (const cell of row.cells) length += (cell?.length ?? 0) + 1;
  return length;
}

function* blocksOf(rows: Row[], prepare: (row: Row) => Row): Generator<Row[]> {
  let block: Row[] = [];
  let length = 0;
  for (const given of rows) {
    const row = prepare(given);
    block.push(row);
    length += lengthOf(row);
    if (block.length < BLOCK_ROWS && length < BLOCK_LENGTH) continue;
    yield block;
    block = [];
    length = 0;
  }
  if (block.length > 0) yield block;
}

/** Stops with the block that takes it past `enoughBytes`. */
function encodeBlocks(blocks: Iterable<Row[]>, enoughBytes = Infinity): Encoded {
  const encoded: Encoded = { index: [], lines: [] };
  let bytes = 0;
  for (const block of blocks) {
    const line = Buffer.from(`${JSON.stringify(block)}\n`);
    const bad = block.filter(isBad).length;
    encoded.index.push({ bytes: line.length, good: block.length - bad, bad });
    encoded.lines.push(line);
    bytes += line.length;
    if (bytes > enoughBytes) break;
  }
  return encoded;
}

function linesOf(findings: Findings, bad: Encoded, all: Encoded, whole?: Encoded): Buffer[] {
  const lists = { failures: bad.index, rows: all.index, wholeFailures: whole?.index };
  const header = Buffer.from(`${JSON.stringify({ ...RESULTS_FORMAT, ...findings, ...lists })}\n`);
  return [header, ...bad.lines, ...all.lines, ...(whole?.lines ?? [])];
}

/** The lines of a batch's file. `rows` are in the order of the uploaded one. */
export function encodeResults(findings: Findings, rows: Row[]): Buffer[] {
  const failures = rows.filter(isBad);
  const notShownWhole = failures.filter((row) => !isShownWhole(row));
  return linesOf(
    findings,
    encodeBlocks(blocksOf(failures, shown)),
    encodeBlocks(blocksOf(rows, shown)),
    encodeBlocks(blocksOf(notShownWhole, (row) => row)),
  );
}

/** A file with only the rows that a batch's answer can list. */
export function encodeFirstResults(findings: Findings, rows: Row[]): Buffer {
  const first = (list: Row[]): Encoded =>
    encodeBlocks(blocksOf(list.slice(0, MAX_PAGE_SIZE), shown), MAX_LISTED_BYTES);
  return Buffer.concat(linesOf(findings, first(rows.filter(isBad)), first(rows)));
}

/** The bad rows, whole, from the bytes that `Results.failurePieces` gives. */
export function decodeFailures(bytes: Buffer): BadRow[] {
  // A row that comes again, whole, takes the place of its shortened form.
  const rows = new Map<number, BadRow>();
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    for (const row of JSON.parse(bytes.toString('utf8', start, end)) as BadRow[]) {
      rows.set(row.row, row);
    }
    start = end;
  }
  return [...rows.values()];
}
