import {
  type Batch as BatchAnswer,
  batchMessages,
  type BatchSummary,
  batchSummary,
  nothingStored,
} from '../../contracts/batches.ts';
import { Refusal } from '../../contracts/errors.ts';
import { MAX_LISTED_BYTES, MAX_PAGE_BYTES, MAX_PAGE_SIZE } from '../../contracts/limits.ts';
import type { ResultRow } from '../../contracts/upload-rules.ts';
import type { BatchReport } from '../../core/batches/find.ts';
import type { Results, Which } from '../../core/batches/read-results.ts';
import { isBad, type Row } from '../../core/batches/results-file.ts';
import type { Batch } from '../../domain/batches.ts';
import type { PageRange } from '../../sheets/row-file/page.ts';
import { exposed } from '../http/present.ts';

export function presentSummary(batch: Batch): BatchSummary {
  const path = `/api/uploads/batches/${batch.id}`;
  return exposed(batchSummary, {
    ...batch,
    fileUrl: batch.status === 'dry_run' ? null : `${path}/file`,
    rejectedUrl: batch.failed > 0 && batch.resultsFileId ? `${path}/rejected` : null,
  });
}

export function statusOfGoodRows({ status }: Batch): ResultRow['status'] {
  return status === 'rejected' ? 'not_stored' : 'success';
}

function presentRow(batch: Batch, columns: string[], row: Row): ResultRow {
  const { cells, shortened } = row;
  return {
    row: row.row,
    ...(isBad(row) ? { status: 'error', error: row.error } : { status: statusOfGoodRows(batch) }),
    data: Object.fromEntries(columns.map((column, index) => [column, cells[index] ?? null])),
    ...(shortened && { shortened: shortened.flatMap((index) => columns[index] ?? []) }),
  };
}

/** As many of the rows as fit in `maxBytes` of JSON. */
async function rowsWithin(
  batch: Batch,
  results: Results,
  { which, range, maxBytes }: { which: Which; range: PageRange; maxBytes: number },
): Promise<{ rows: ResultRow[]; isCut: boolean }> {
  const columns = results.header.target.mapping.map(({ column }) => column);
  const rows: ResultRow[] = [];
  let bytes = 0;
  for await (const stored of results.page(which, range)) {
    const row = presentRow(batch, columns, stored);
    bytes += Buffer.byteLength(JSON.stringify(row)) + 1;
    if (bytes > maxBytes) return { rows, isCut: true };
    rows.push(row);
  }
  return { rows, isCut: false };
}

export async function presentPage(
  batch: Batch,
  results: Results,
  which: Which,
  range: PageRange,
): Promise<ResultRow[]> {
  const { rows, isCut } = await rowsWithin(batch, results, {
    which,
    range,
    maxBytes: MAX_PAGE_BYTES,
  });
  if (!isCut) return rows;
  // A shorter page than was asked for would make a client that pages skip rows.
  const message = `These rows take more than the limit of ${MAX_PAGE_BYTES / 1024 ** 2} MB for a page. Ask for ${rows.length} or fewer.`;
  throw new Refusal(413, 'too_large', message);
}

async function firstRows(batch: Batch, results: Results, which: Which): Promise<ResultRow[]> {
  const range = { offset: 0, limit: MAX_PAGE_SIZE };
  return (await rowsWithin(batch, results, { which, range, maxBytes: MAX_LISTED_BYTES })).rows;
}

export async function presentBatch(report: BatchReport): Promise<BatchAnswer> {
  const { batch, results, confirm } = report;
  const { status } = batch;
  if (!results) {
    const hasEnded = status !== 'running' && status !== 'interrupted';
    return {
      ...presentSummary(batch),
      rejectedUrl: null,
      detected: null,
      warnings: hasEnded ? [batchMessages.noResults] : [],
      error: status === 'interrupted' ? batchMessages.interrupted : null,
      results: [],
      failures: [],
    };
  }
  const { detected, warnings, error } = results.header;
  return {
    ...presentSummary(batch),
    detected,
    warnings: status === 'rejected' ? [...warnings, batchMessages.rejected] : warnings,
    error,
    results: await firstRows(batch, results, 'all'),
    failures: await firstRows(batch, results, 'bad'),
    confirm,
  };
}

/** The 503 for a load that lost its worker. The batch's fields say what became of the rows. */
export function cutOffAnswer(batch: BatchAnswer): Refusal {
  const message =
    batch.status === 'failed' ? nothingStored(batchMessages.workerLost) : batchMessages.interrupted;
  const details = { batchId: batch.id, batchStatus: batch.status };
  return new Refusal(503, 'unavailable', message, { ...batch, details });
}
