import { executionEvents } from '../contracts/executions.ts';
import { type Execution, executionDecider } from '../domain/executions.ts';
import { evolving, folded, isOneOf, type Projection } from './engine/projection.ts';

export interface ExecutionRecord extends Execution {
  durationMs: number | null;
  rowCount: number | null;
  search: string;
}

function recordOf(execution: Execution): ExecutionRecord {
  const { startTime, endTime, reportName, startedBy, status, startDate, endDate } = execution;
  const values = execution.parameters.map(({ value }) => value);
  return Object.assign({}, execution, {
    durationMs: endTime ? Math.max(0, Date.parse(endTime) - Date.parse(startTime)) : null,
    rowCount: execution.result?.rowCount ?? null,
    search: folded(reportName, startedBy, status, startDate, endDate, ...values),
  });
}

export const executions: Projection<ExecutionRecord> = {
  name: 'executions',
  version: 1,
  indexes: [['startTime'], ['reportId', 'startTime'], ['status', 'startTime']],
  changes(event) {
    if (!isOneOf(executionEvents, event)) return [];
    return evolving(event.data.executionId, executionDecider, event, recordOf);
  },
};
