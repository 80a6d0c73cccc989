import { batches } from '../../projections/batches.ts';
import { matching } from '../../projections/engine/conditions.ts';
import type { Api } from '../api.ts';

const MAY_HAVE_STORED = ['completed', 'completed_with_errors', 'interrupted', 'running'];

/** Warns if the same bytes were loaded with this configuration before. */
export async function loadedBefore(api: Api, uploadId: string, sha256: string): Promise<string[]> {
  const found = await api.models
    .find(batches, {
      where: matching({ sha256, uploadId, status: MAY_HAVE_STORED }),
      sort: { field: 'startedAt', direction: 'desc' },
      limit: 1,
    })
    .catch(() => null);
  if (!found) return ['The history could not be searched for an earlier load of this file.'];
  return found.map(({ status, startedAt }) => {
    const when = new Date(startedAt).toLocaleString('sv', { timeZone: api.config.timeZone });
    const verb = status.startsWith('completed') ? 'was' : 'may have been';
    return `The same file ${verb} loaded before, on ${when.slice(0, 16)} (${api.config.timeZone}).`;
  });
}
