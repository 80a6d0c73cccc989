import { useQueries } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useDataProvider } from 'react-admin';
import { isRefusal } from '../../api/api-error.ts';
import { refreshAll } from '../../api/query-client.ts';

const POLL_MS = 500;

interface WatchedRuns<Run> {
  ended: Run[];
  /** Also forgets the runs that have ended, whose news is old by now. */
  watch: (run: Run) => void;
  forget: (run: Run) => void;
}

export function isUnderWay({ status }: { status: string }): boolean {
  return status === 'queued' || status === 'running';
}

/** Follows the executions or deliveries that were started on this screen, to tell how each ended. */
export function useWatchedRuns<Run extends { id: string; status: string }>(
  resource: string,
): WatchedRuns<Run> {
  const { getOne } = useDataProvider();
  const [ids, setIds] = useState<string[]>([]);
  const answers = useQueries({
    queries: ids.map((id) => ({
      queryKey: ['watched', resource, id],
      queryFn: async () => (await getOne<Run>(resource, { id })).data,
      refetchInterval: ({ state }: { state: { data?: Run; error: unknown } }) =>
        isRefusal(state.error) || (state.data && !isUnderWay(state.data)) ? false : POLL_MS,
    })),
  });
  const ended = answers.flatMap(({ data }) => (data && !isUnderWay(data) ? [data] : []));
  const endedIds = ended.map(({ id }) => id);

  const news = endedIds.join();
  useEffect(() => {
    if (news) refreshAll();
  }, [news]);

  return {
    ended,
    watch: ({ id }) =>
      setIds([...ids.filter((each) => each !== id && !endedIds.includes(each)), id]),
    forget: ({ id }) => setIds(ids.filter((each) => each !== id)),
  };
}
