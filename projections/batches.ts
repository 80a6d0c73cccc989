import { batchEvents } from '../contracts/batches.ts';
import { type Batch, batchDecider } from '../domain/batches.ts';
import { matching } from './engine/conditions.ts';
import { evolving, isOneOf, type Projection } from './engine/projection.ts';
import { folded } from '../contracts/search.ts';
import type { CoreWithModels } from './engine/read-models.ts';

export interface BatchRecord extends Batch {
  search: string;
}

export const batches: Projection<BatchRecord> = {
  name: 'batches',
  version: 1,
  indexes: [
    ['startedAt'],
    ['userId', 'startedAt'],
    ['uploadId', 'startedAt'],
    ['status', 'startedAt'],
    ['sha256', 'uploadId', 'startedAt'],
  ],
  changes(event) {
    if (!isOneOf(batchEvents, event)) return [];
    return evolving(event.data.batchId, batchDecider, event, (batch) => ({
      ...batch,
      search: folded(batch.fileName, batch.uploadName, batch.tableName, batch.uploadedBy),
    }));
  },
};

const MAY_HAVE_STORED = ['completed', 'completed_with_errors', 'interrupted', 'running'];

/** Warns if the same bytes were loaded with this configuration before. */
export async function loadedBefore(
  core: CoreWithModels,
  uploadId: string,
  sha256: string,
): Promise<string[]> {
  const found = await core.models
    .find(batches, {
      where: matching({ sha256, uploadId, status: MAY_HAVE_STORED }),
      sort: { field: 'startedAt', direction: 'desc' },
      limit: 1,
    })
    .catch(() => null);
  if (!found) return ['The history could not be searched for an earlier load of this file.'];
  return found.map(({ status, startedAt }) => {
    const when = new Date(startedAt).toLocaleString('sv', { timeZone: core.config.timeZone });
    const verb = status.startsWith('completed') ? 'was' : 'may have been';
    return `The same file ${verb} loaded before, on ${when.slice(0, 16)} (${core.config.timeZone}).`;
  });
}
