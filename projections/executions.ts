import { executionEvents } from '../contracts/executions.ts';
import { ownerOf } from '../core/executions/privacy.ts';
import { type Execution, executionDecider } from '../domain/executions.ts';
import { evolving, isOneOf, type Projection } from './engine/projection.ts';
import { folded } from '../contracts/search.ts';

export interface ExecutionRecord extends Execution {
  isPrivate: boolean;
  /** Who sees it even when it is private, beside the admins. */
  ownerId: string | null;
  durationMs: number | null;
  rowCount: number | null;
  search: string;
}

function recordOf(execution: Execution): ExecutionRecord {
  const { startTime, endTime, reportName, startedBy, status, startDate, endDate } = execution;
  const values = execution.parameters.flatMap(({ value }) => value);
  return Object.assign({}, execution, {
    isPrivate: execution.isPrivate ?? false,
    ownerId: ownerOf(execution),
    durationMs: endTime ? Math.max(0, Date.parse(endTime) - Date.parse(startTime)) : null,
    rowCount: execution.result?.rowCount ?? null,
    search: folded(
      reportName,
      startedBy,
      execution.asUsername,
      status,
      startDate,
      endDate,
      ...values,
    ),
  });
}

export const executions: Projection<ExecutionRecord> = {
  name: 'executions',
  version: 2,
  indexes: [['startTime'], ['reportId', 'startTime'], ['status', 'startTime']],
  changes(event) {
    if (!isOneOf(executionEvents, event)) return [];
    return evolving(event.data.executionId, executionDecider, event, recordOf);
  },
};
