import type { BatchCounts } from '../../../contracts/batches.ts';
import type { Detected } from '../../../contracts/upload-rules.ts';
import { prepareUpload } from '../../../sheets/prepare-upload.ts';
import type { BadRow, PreparedUpload, UploadInput } from '../../../sheets/upload-types.ts';
import { openWarehouse } from '../../../warehouse/open.ts';
import type { LoadRequest, LoadResult, WarehouseConfig } from '../../../warehouse/port.ts';
import { encodeResults, type Findings, isBad, type Row } from '../results-file.ts';

export type Load = Omit<LoadRequest, 'rows' | 'othersRefused' | 'beforeCommit'>;

export interface Staged {
  /** What a commit would make true. */
  counts: BatchCounts;
  /** The transaction is still open, and waits for `commit`. */
  canCommit: boolean;
  fingerprint: LoadResult['fingerprint'];
}

/** The batch in hand. Its rows stay in this process from step to step. */
let held:
  | { prepared: PreparedUpload; refused?: Map<number, string>; commit?(): Promise<unknown> }
  | undefined;

function inHand(): NonNullable<typeof held> {
  if (!held) throw new Error('No file has been read');
  return held;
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
 * Writes the rows and stops short of the commit. Only the server gives the word for that, so it
 * knows that nothing was stored if this process dies earlier, and nothing is stored after its death.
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

/** Ends the batch, and gives its results file. `limit` keeps only the first rows of each list. */
export function results({ findings, limit }: { findings: Findings; limit?: number }): Buffer {
  const { prepared, refused } = inHand();
  held = undefined;
  const loaded = prepared.good.map((row): Row => {
    const error = refused?.get(row.row);
    return error === undefined ? row : { ...row, error };
  });
  const rows = loaded.concat(prepared.bad).sort((first, second) => first.row - second.row);
  const failures: BadRow[] = rows.filter(isBad);
  return encodeResults(findings, rows.slice(0, limit), failures.slice(0, limit));
}
