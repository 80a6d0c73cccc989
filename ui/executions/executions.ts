import type { ListControllerProps } from 'react-admin';
import type { Execution } from '../../contracts/executions.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';

export const EXECUTIONS = 'instant-reports/executions';

/** How soon to ask again about these executions. */
export function refreshInterval(executions: Execution[]): number {
  return executions.some(({ status }) => status === 'running') ? 1000 : LIVE_REFRESH_MS;
}

/** The settings of every list of executions. */
export const LIVE_EXECUTIONS: ListControllerProps<Execution> = {
  resource: EXECUTIONS,
  sort: { field: 'startTime', order: 'DESC' },
  queryOptions: { refetchInterval: ({ state }) => refreshInterval(state.data?.data ?? []) },
};

export function pageOf({ id }: Execution): string {
  return `/instant-reports/executions/${id}`;
}

export function starterOf({ startedBy, asUsername }: Execution): string {
  return asUsername ? `${startedBy} as ${asUsername}` : startedBy;
}

export function wholeSeconds(from: string, to: number): string {
  return `${Math.max(0, Math.floor((to - Date.parse(from)) / 1000))}s`;
}

export function durationOf({ startTime, endTime }: Execution): string {
  return endTime ? wholeSeconds(startTime, Date.parse(endTime)) : '-';
}
