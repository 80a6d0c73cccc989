import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import type { StoredResult } from '../contracts/executions.ts';
import type { RowStream } from '../contracts/rows.ts';
import type { Core } from '../core/core.ts';
import { openResult, resultOpener } from '../core/runs/results.ts';
import { runReport } from '../core/runs/run-report.ts';
import { askerOf } from '../domain/deliveries.ts';
import { addressKey, countByAddress, filterByAddress } from '../sheets/row-file/by-address.ts';
import { workbookWarnings } from '../sheets/row-file/warnings.ts';
import type { Job } from './job.ts';

/** The rows of one mail. A mail is made from these alone, so it cannot show anyone else's. */
export interface Share {
  rowCount: number;
  warnings(): Promise<string[]>;
  openRows(): Promise<RowStream>;
  /** If the report is split by recipient, the one address that this share is for. */
  own: string | null;
}

/** Each attempt has files of its own, because a stored file never changes. */
export function fileIdOf(job: Job, extension: 'rows' | 'error'): string {
  return `results/deliveries/${job.claimId}.${extension}`;
}

async function unmatchedRows(
  core: Core,
  result: StoredResult,
  { burstColumn, mailTo }: AutoMailDefinition,
): Promise<number | null> {
  if (burstColumn === null) return null;
  return (await countByAddress(await openResult(core, result), burstColumn, mailTo)).get('') ?? 0;
}

/** Runs the query, and records its result for this attempt and every later one. */
export async function storeRows(
  core: Core,
  job: Job,
  definition: AutoMailDefinition,
): Promise<void> {
  const { startDate, endDate, parameters } = job.delivery();
  const { claimId, signal } = job;
  const fileId = fileIdOf(job, 'rows');
  const result = await runReport(core, {
    definition,
    period: { startDate, endDate },
    parameters,
    fileId,
    userId: askerOf(job.delivery()),
    signal,
  });
  const discard = async (error: unknown): Promise<never> => {
    await core.files.delete(fileId);
    throw error;
  };
  const rows = {
    result,
    unmatchedRows: await unmatchedRows(core, result, definition).catch(discard),
  };
  await job.execute({ type: 'StoreResult', claimId, rows });
}

export async function sharesOf(
  core: Core,
  result: StoredResult,
  { burstColumn }: AutoMailDefinition,
  addresses: string[],
): Promise<Share[]> {
  const openRows = resultOpener(core, result);
  const { rowCount, warnings } = result;
  if (burstColumn === null)
    return [{ own: null, rowCount, warnings: async () => warnings, openRows }];
  const counts = await countByAddress(await openRows(), burstColumn, addresses);
  return addresses.map((own) => {
    const openOwn = async (): Promise<RowStream> =>
      filterByAddress(await openRows(), burstColumn, own);
    return {
      own,
      rowCount: counts.get(addressKey(own)) ?? 0,
      // The result's warnings count everyone's rows.
      warnings: async () => (warnings.length > 0 ? workbookWarnings(await openOwn()) : []),
      openRows: openOwn,
    };
  });
}
