import type { BatchCounts } from '../../../contracts/batches.ts';
import type { Detected } from '../../../contracts/upload-rules.ts';
import { prepareUpload } from '../../../sheets/prepare-upload.ts';
import type { PreparedUpload, UploadInput } from '../../../sheets/upload-types.ts';
import { openWarehouse } from '../../../warehouse/open.ts';
import type { LoadRequest, LoadResult, WarehouseConfig } from '../../../warehouse/port.ts';
import {
  encodeFirstResults,
  encodeResults,
  type Findings,
  PIECE_BYTES,
  type Row,
} from '../results-file.ts';

export type Load = Omit<LoadRequest, 'rows' | 'othersRefused' | 'beforeCommit'>;

export interface Staged {
  /** What a commit would make true. */
  counts: BatchCounts;
  /** The transaction is still open, and waits for `commit`. */
  canCommit: boolean;
  fingerprint: LoadResult['fingerprint'];
}

interface Held {
  prepared: PreparedUpload;
  refused?: Map<number, string>;
  commit?(): Promise<unknown>;
  rows?: Row[];
  pieces?: Generator<Buffer, undefined>;
}

/** The batch in hand. Its rows stay in this process from step to step. */
let held: Held | undefined;

function inHand(): Held {
  if (!held) throw new Error('No file has been read');
  return held;
}

/** While it holds a batch, this process may also have an open transaction. */
export function holdsBatch(): boolean {
  return held !== undefined;
}

export async function read(
  input: UploadInput,
): Promise<{ detected: Detected; warnings: string[] }> {
  const prepared = await prepareUpload(input);
  held = { prepared };
  return { detected: prepared.detected, warnings: prepared.warnings };
}

function countsOf(prepared: PreparedUpload, result: LoadResult): BatchCounts {
  const { good, bad, roundedIn } = prepared;
  const { inserted, updated, deleted, refused } = result;
  const total = good.length + bad.length;
  const failed = bad.length + refused.length;
  const rounded = refused.reduce(
    (left, { row }) => left - (roundedIn.get(row) ?? 0),
    prepared.rounded,
  );
  return { total, successful: total - failed, failed, inserted, updated, deleted, rounded };
}

/**
 * Writes the rows, but commits only when the server asks for it in a separate step. So if this process
 * dies earlier, the server knows that nothing was stored, and if the server dies, nothing is stored.
 */
export async function stage(order: { warehouse: WarehouseConfig; load: Load }): Promise<Staged> {
  const batch = inHand();
  const { good, bad } = batch.prepared;
  const warehouse = await openWarehouse(order.warehouse);
  const result = await new Promise<LoadResult>((resolve, reject) => {
    const beforeCommit = (pending: LoadResult): Promise<void> =>
      new Promise((proceed) => {
        batch.commit = () => {
          proceed();
          return loading;
        };
        resolve(pending);
      });
    const loading = warehouse
      .load({ ...order.load, rows: good, othersRefused: bad.length > 0, beforeCommit })
      .finally(() => warehouse.close().catch(() => {}));
    loading.then(resolve, reject);
  });
  batch.refused = new Map(result.refused.map(({ row, message }) => [row, message]));
  const { committed: canCommit, fingerprint } = result;
  return { counts: countsOf(batch.prepared, result), canCommit, fingerprint };
}

export async function commit(): Promise<void> {
  const batch = inHand();
  if (!batch.commit) throw new Error('No transaction is open');
  await batch.commit();
}

function resultRows({ prepared, refused }: Held): Row[] {
  const loaded = prepared.good.map((row): Row => {
    const error = refused?.get(row.row);
    return error === undefined ? row : { ...row, error };
  });
  return loaded.concat(prepared.bad).sort((first, second) => first.row - second.row);
}

/** A results file with only the rows that the answer lists. */
export function firstResults(findings: Findings): Buffer {
  const batch = inHand();
  return encodeFirstResults(findings, (batch.rows ??= resultRows(batch)));
}

/** Ends a dry run, and gives its first results. */
export function endDryRun(findings: Findings): Buffer {
  const results = firstResults(findings);
  held = undefined;
  return results;
}

function* inPieces(lines: Buffer[]): Generator<Buffer, undefined> {
  let [parts, room]: [Buffer[], number] = [[], PIECE_BYTES];
  for (let rest of lines) {
    while (rest.length >= room) {
      yield Buffer.concat([...parts, rest.subarray(0, room)]);
      [rest, parts, room] = [rest.subarray(room), [], PIECE_BYTES];
    }
    parts.push(rest);
    room -= rest.length;
  }
  yield Buffer.concat(parts);
}

/** The next piece of the whole results file. After the last it gives nothing, and the batch ends. */
export function resultsPiece(findings: Findings): Buffer | undefined {
  const batch = inHand();
  batch.pieces ??= inPieces(encodeResults(findings, batch.rows ?? resultRows(batch)));
  const { value } = batch.pieces.next();
  if (!value) held = undefined;
  return value;
}
