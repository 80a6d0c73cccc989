import type { Execution } from '../../contracts/executions.ts';
import { LIVE_REFRESH_MS } from '../api/useApi.ts';

export const EXECUTIONS = 'instant-reports/executions';

/** How soon to ask again about these executions. */
export function refreshInterval(executions: Execution[]): number {
  return executions.some(({ status }) => status === 'running') ? 1000 : LIVE_REFRESH_MS;
}

export function pageOf({ id }: Execution): string {
  return `/instant-reports/executions/${id}`;
}

export function wholeSeconds(from: string, to: number): string {
  return `${Math.max(0, Math.floor((to - Date.parse(from)) / 1000))}s`;
}

export function durationOf({ startTime, endTime }: Execution): string {
  return endTime ? wholeSeconds(startTime, Date.parse(endTime)) : '-';
}
