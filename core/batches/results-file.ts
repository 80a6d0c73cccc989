import type { Detected } from '../../contracts/upload-rules.ts';
import type { BadRow, GoodRow, UploadTarget } from '../../sheets/upload-types.ts';

/**
 * A stored format. The first line is a `Header` in JSON. Each further line is a block, a JSON list
 * of rows: first the bad rows, then all rows, so that a page of either is found without a scan.
 */
export const RESULTS_FORMAT = { format: 'almanac-batch-results', version: 1 };

export type Row = GoodRow | BadRow;

/** What a batch has to say that may quote its file, and so stays out of the log. */
export interface Findings {
  /** As it was then, with only the mapped columns. */
  target: UploadTarget;
  detected: Detected;
  warnings: string[];
  error: string | null;
}

export interface Block {
  bytes: number;
  good: number;
  bad: number;
}

export interface Header extends Findings {
  failures: Block[];
  rows: Block[];
}

const BLOCK_ROWS = 250;

export function isBad(row: Row): row is BadRow {
  return 'error' in row;
}

function encodeBlocks(rows: Row[]): { index: Block[]; lines: Buffer[] } {
  const index: Block[] = [];
  const lines: Buffer[] = [];
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    const block = rows.slice(start, start + BLOCK_ROWS);
    const line = Buffer.from(`${JSON.stringify(block)}\n`);
    const bad = block.filter(isBad).length;
    index.push({ bytes: line.length, good: block.length - bad, bad });
    lines.push(line);
  }
  return { index, lines };
}

/** Both lists are in the file's order. */
export function encodeResults(findings: Findings, rows: Row[], failures: BadRow[]): Buffer {
  const [all, bad] = [encodeBlocks(rows), encodeBlocks(failures)];
  const header = { ...RESULTS_FORMAT, ...findings, failures: bad.index, rows: all.index };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...bad.lines, ...all.lines]);
}
