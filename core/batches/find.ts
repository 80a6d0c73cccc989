import { isId } from '../../contracts/fields.ts';
import { type Batch, batchDecider, batchStream } from '../../domain/batches.ts';
import type { Core } from '../core.ts';
import { openResults, type Results } from './read-results.ts';

export async function findBatch(
  { journal }: Pick<Core, 'journal'>,
  id: string,
): Promise<Batch | null> {
  return isId(id) ? journal.load(batchStream(id), batchDecider) : null;
}

export interface BatchReport {
  batch: Batch;
  /** `null` while it runs, if it was interrupted, and once its files have expired. */
  results: Results | null;
  /** Of a dry run. */
  confirm?: string;
  /** Of a load: it ended because its worker did. */
  lostWorker?: boolean;
}

export async function reportOf({ files }: Pick<Core, 'files'>, batch: Batch): Promise<BatchReport> {
  const { resultsFileId } = batch;
  return { batch, results: resultsFileId ? await openResults(files, resultsFileId) : null };
}
