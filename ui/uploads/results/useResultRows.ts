import type { Batch } from '../../../contracts/batches.ts';
import type { ResultRow } from '../../../contracts/upload-rules.ts';
import { withQuery } from '../../api/request.ts';
import { useApi } from '../../api/useApi.ts';

export const RESULTS_PER_PAGE = 25;

interface ResultRows {
  data: ResultRow[] | undefined;
  error: Error | null;
  refetch: () => unknown;
  total: number;
  /** How many can be paged through. A check is not stored, so only its first rows can. */
  reachable: number;
}

/** The first rows came with the batch. Later pages are fetched. */
export function useResultRows(batch: Batch, errorsOnly: boolean, page: number): ResultRows {
  const held = errorsOnly ? batch.failures : batch.results;
  const total = errorsOnly ? batch.failed : batch.total;
  const reachable = batch.status === 'dry_run' ? held.length : total;
  const start = (page - 1) * RESULTS_PER_PAGE;
  const end = Math.min(start + RESULTS_PER_PAGE, reachable);
  const isHeld = end <= held.length;

  const path = withQuery(`/uploads/batches/${batch.id}/rows`, {
    range: [start, end - 1],
    filter: errorsOnly ? { status: 'error' } : undefined,
  });
  const { data, error, refetch } = useApi<{ results: ResultRow[] }>(path, {
    enabled: !isHeld,
    placeholderData: (previous) => previous,
  });
  return {
    data: isHeld ? held.slice(start, end) : data?.results,
    error,
    refetch,
    total,
    reachable,
  };
}
