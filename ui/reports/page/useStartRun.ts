import { useRef } from 'react';
import { useDataProvider } from 'react-admin';
import type { Execution } from '../../../contracts/executions.ts';
import { useActions } from '../../api/data-provider.ts';
import { EXECUTIONS } from '../../executions/executions.ts';
import type { ExecuteBody } from '../runs/run-form.ts';

/** `shownId` is the run on the page, which may be from before a reload. */
export type StartRun = (body: ExecuteBody, shownId?: string) => Promise<Execution>;

interface Started {
  request: string;
  /** Gives nothing if the run was refused. */
  id: Promise<string | undefined>;
}

/** Starts a report's runs. Each one cancels the one that it replaces. */
export function useStartRun(reportId: string): StartRun {
  const { executeReport, cancelExecution } = useActions();
  const { getOne } = useDataProvider();
  const latest = useRef<Started>(undefined);

  async function cancelReplaced(
    next: Started,
    before: Started | undefined,
    shownId: string | undefined,
  ): Promise<void> {
    // A double click sends one request twice, and gets the same run for both.
    const kept = before?.request === next.request ? await next.id : undefined;
    for (const id of new Set([await before?.id, shownId])) {
      if (id === undefined || id === kept) continue;
      const { data } = await getOne<Execution>(EXECUTIONS, { id });
      if (data.canCancel) await cancelExecution(id);
    }
  }

  return (body, shownId) => {
    const run = executeReport(reportId, body);
    const id = run.then((started) => started.id).catch(() => undefined);
    const next = { request: JSON.stringify(body), id };
    // It may end by itself first. If it cannot be cancelled, it stays in Running Queries.
    cancelReplaced(next, latest.current, shownId).catch(() => undefined);
    latest.current = next;
    return run;
  };
}
