// Arranged rows are kept in small blocks, each with the subtotals among its rows. An index of the
// blocks leads to any row at once.
import type { Cell, RowChunk } from '../../contracts/rows.ts';
import { afterLines, asBuffer } from '../../sheets/row-file/lines.ts';
import type { LaterLines } from '../table.ts';
import type { TotalLine } from '../totals.ts';
import type { Extent, Scratch } from './scratch.ts';

interface Block {
  /** How many rows come before it. */
  skipped: number;
  rows: number;
  content: Extent;
  subtotals: Extent | null;
}

export interface Index {
  blocks: Block[];
  rowCount: number;
  total: TotalLine | null;
}

/** The rows that a plan gave. */
export interface Arrangement extends Index {
  read(extent: Extent): Promise<Buffer>;
}

/** With the number of the block's rows that come before it. */
type Subtotal = [after: number, label: string, cells: Cell[]];

const BLOCK_ROWS = 2000;

export async function* inSmallChunks(chunks: AsyncIterable<RowChunk>): AsyncGenerator<RowChunk> {
  for await (const chunk of chunks) {
    let rest = asBuffer(chunk.bytes);
    for (let left = chunk.rows; left > 0; left -= BLOCK_ROWS) {
      const end = left > BLOCK_ROWS ? afterLines(rest, BLOCK_ROWS) : rest.length;
      yield { bytes: rest.subarray(0, end), rows: Math.min(left, BLOCK_ROWS) };
      rest = rest.subarray(end);
    }
  }
}

/** Each list of lines becomes a block. */
export async function writeBlocks(
  lists: AsyncIterable<(RowChunk | TotalLine)[]>,
  scratch: Scratch,
): Promise<Index> {
  const index: Index = { blocks: [], rowCount: 0, total: null };
  for await (const list of lists) {
    const pieces: Uint8Array[] = [];
    const subtotals: Subtotal[] = [];
    let rows = 0;
    for (const line of list) {
      if (!('kind' in line)) {
        pieces.push(line.bytes);
        rows += line.rows;
      } else if (line.kind === 'total') index.total = line;
      else subtotals.push([rows, line.label, line.cells]);
    }
    if (rows === 0 && subtotals.length === 0) continue;
    index.blocks.push({
      skipped: index.rowCount,
      rows,
      content: scratch.append(
        pieces.length === 1 ? (pieces[0] as Uint8Array) : Buffer.concat(pieces),
      ),
      subtotals:
        subtotals.length > 0 ? scratch.append(Buffer.from(JSON.stringify(subtotals))) : null,
    });
    index.rowCount += rows;
  }
  return index;
}

function blocksFrom({ blocks, rowCount }: Index, row: number): { skipped: number; later: Block[] } {
  const first = blocks.findIndex(({ skipped, rows }) => row < skipped + rows);
  const later = first === -1 ? [] : blocks.slice(first);
  return { skipped: later[0]?.skipped ?? rowCount, later };
}

/** The rows alone, from the block that holds this one. */
export function rowsFrom(
  arrangement: Arrangement,
  row: number,
): { skipped: number; chunks: AsyncIterable<RowChunk> } {
  const { skipped, later } = blocksFrom(arrangement, row);
  async function* chunks(): AsyncGenerator<RowChunk> {
    for (const { rows, content } of later)
      if (rows > 0) yield { bytes: await arrangement.read(content), rows };
  }
  return { skipped, chunks: chunks() };
}

async function* linesOf({ read }: Arrangement, block: Block): AsyncGenerator<RowChunk | TotalLine> {
  let rest = await read(block.content);
  const text = block.subtotals ? String(await read(block.subtotals)) : '[]';
  let passed = 0;
  for (const [after, label, cells] of JSON.parse(text) as Subtotal[]) {
    const end = afterLines(rest, after - passed);
    if (after > passed) yield { bytes: rest.subarray(0, end), rows: after - passed };
    yield { kind: 'subtotal', label, cells, warnings: [] };
    [rest, passed] = [rest.subarray(end), after];
  }
  if (block.rows > passed) yield { bytes: rest, rows: block.rows - passed };
}

/** The same with their subtotals. */
export function linesFrom(arrangement: Arrangement, row: number): LaterLines {
  const { skipped, later } = blocksFrom(arrangement, row);
  async function* lines(): AsyncGenerator<RowChunk | TotalLine> {
    for (const block of later) yield* linesOf(arrangement, block);
  }
  return { skipped, lines: lines() };
}
