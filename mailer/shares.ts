import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import type { StoredResult } from '../contracts/executions.ts';
import { withLabels } from '../core/choices/labels.ts';
import type { Core } from '../core/core.ts';
import { type Asked, documentOf, partsOf } from '../core/runs/document.ts';
import { deleteResult } from '../core/runs/results.ts';
import { runReport } from '../core/runs/run-report.ts';
import { splitOf } from '../core/runs/split.ts';
import type { Document } from '../documents/document.ts';
import { sheetWarningsOf, warningsOf } from '../documents/warnings.ts';
import { askerOf } from '../domain/deliveries.ts';
import type { Job } from './job.ts';

/** The rows of one mail. A mail is made from these alone, so it cannot show anyone else's. */
export interface Share {
  /** If the report is split by recipient, the one address that this share is for. */
  own: string | null;
  hasRows: boolean;
  /** A document remembers its rows and totals, so each is made only when its mail is. */
  prepare(): Promise<{ document: Document; warnings: string[] }>;
}

/** Each attempt has files of its own, because a stored file never changes. */
export function fileIdOf(job: Job, extension: 'rows' | 'error'): string {
  return `results/deliveries/${job.claimId}.${extension}`;
}

function askedOf(job: Job, definition: AutoMailDefinition): Asked {
  const { startDate, endDate, parameters } = job.delivery();
  return { definition, period: { startDate, endDate }, parameters };
}

async function unmatchedRows(
  core: Core,
  result: StoredResult,
  definition: AutoMailDefinition,
): Promise<number | null> {
  const { burstColumn, mailTo } = definition;
  if (burstColumn === null) return null;
  return (await splitOf(partsOf(core, definition, result), burstColumn, mailTo)).unmatchedRows;
}

/** Runs the queries, and records their result for this attempt and every later one. */
export async function storeRows(
  core: Core,
  job: Job,
  definition: AutoMailDefinition,
): Promise<void> {
  const { claimId, signal } = job;
  const result = await runReport(core, {
    ...askedOf(job, definition),
    fileId: fileIdOf(job, 'rows'),
    userId: askerOf(job.delivery()),
    signal,
  });
  const discard = async (error: unknown): Promise<never> => {
    await deleteResult(core, result);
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
  job: Job,
  { result, definition }: { result: StoredResult; definition: AutoMailDefinition },
  addresses: string[],
): Promise<Share[]> {
  const { burstColumn, fileName } = definition;
  const parts = partsOf(core, definition, result);
  const asked = askedOf(job, definition);
  const parameters = await withLabels(core, asked.parameters, result);
  const whole = await documentOf(core, { ...asked, parameters }, parts);
  if (burstColumn === null) {
    const hasRows = parts.some(({ rowCount }) => rowCount > 0);
    return [
      { own: null, hasRows, prepare: async () => ({ document: whole, warnings: result.warnings }) },
    ];
  }
  const split = await splitOf(parts, burstColumn, addresses);
  // The result's warnings count everyone's rows.
  const ofSheet = result.warnings.length > 0 ? sheetWarningsOf : () => [];
  return addresses.map((own) => ({
    own,
    hasRows: split.hasRows(own),
    async prepare() {
      const document = { ...whole, parts: split.partsFor(own) };
      return { document, warnings: await warningsOf(document, fileName, ofSheet) };
    },
  }));
}
