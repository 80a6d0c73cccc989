import { useQueries } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Execution } from '../../../../contracts/executions.ts';
import { refreshAll } from '../../../api/query-client.ts';
import { request } from '../../../api/request.ts';
import { EXECUTIONS } from './executions.ts';

const POLL_MS = 400;

interface WatchedRuns {
  ended: Execution[];
  /** Also forgets the runs that have ended, whose news is old by now. */
  watch: (execution: Execution) => void;
  forget: (execution: Execution) => void;
}

/** Follows the runs that were started on this screen, to tell how each one ended. */
export function useWatchedRuns(): WatchedRuns {
  const [ids, setIds] = useState<string[]>([]);
  const answers = useQueries({
    queries: ids.map((id) => ({
      queryKey: ['watched run', id],
      queryFn: () => request<Execution>('GET', `/${EXECUTIONS}/${id}`),
      refetchInterval: ({ state }: { state: { data?: Execution } }) =>
        state.data?.endTime ? false : POLL_MS,
    })),
  });
  const ended = answers.flatMap(({ data }) => (data?.endTime ? [data] : []));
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
