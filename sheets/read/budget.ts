import type { Refusal } from '../../contracts/errors.ts';
import type { CountBytes, RawCell } from './grid.ts';
import { tooLarge } from './refusals.ts';

/** `words` makes a sentence of "more than 150 MB". */
export function overLimit(limit: number, words: (size: string) => string): Refusal {
  const megabytes = Number((limit / 1024 / 1024).toFixed(2));
  return tooLarge(
    `${words(`more than ${megabytes} MB`)}, which is the limit (MAX_UNPACKED_BYTES).`,
  );
}

export function budget(bytes: number, refusal: () => Refusal): CountBytes {
  let left = bytes;
  return (used) => {
    left -= used;
    if (left < 0) throw refusal();
  };
}

/**
 * Limits the size of a workbook's cells. A workbook stores a text or a format once however many
 * cells use it, so its cells can be far larger than its file.
 */
export function cellBudget(limit: number): CountBytes {
  return budget(limit, () =>
    overLimit(
      limit,
      (size) => `With repeated and merged values counted in each cell, the workbook holds ${size}`,
    ),
  );
}

/** About what a cell's text takes, without working it out. */
export function sizeOf(cell: RawCell): number {
  if (cell === undefined) return 0;
  if (typeof cell === 'string') return Buffer.byteLength(cell);
  if (cell.kind === 'number') return cell.digits.length + (cell.codeFormat?.length ?? 0);
  return cell.kind === 'merged' ? sizeOf(cell.above) : cell.text.length;
}

/** Each cell up to the last one counts a byte more, so that empty ones are not free. */
export function countCells(cells: RawCell[], countBytes: CountBytes): void {
  countBytes(cells.length);
  for (const cell of cells) if (cell !== undefined) countBytes(sizeOf(cell));
}
