import { executionEvents } from '../contracts/executions.ts';
import { type Execution, executionDecider } from '../domain/executions.ts';
import { folded, isOneOf, type Projection } from './engine/projection.ts';

export interface ExecutionRecord extends Execution {
  durationMs: number | null;
  rowCount: number | null;
  search: string;
}

function recordOf(execution: Execution): ExecutionRecord {
  const {
    startTime,
    endTime,
    result,
    reportName,
    startedBy,
    status,
    startDate,
    endDate,
    parameters,
  } = execution;
  return Object.assign({}, execution, {
    durationMs: endTime ? Math.max(0, Date.parse(endTime) - Date.parse(startTime)) : null,
    rowCount: result?.rowCount ?? null,
    search: folded(
      reportName,
      startedBy,
      status,
      startDate,
      endDate,
      ...parameters.map(({ value }) => value),
    ),
  });
}

export const executions: Projection<ExecutionRecord> = {
  name: 'executions',
  version: 1,
  indexes: [['startTime'], ['reportId', 'startTime'], ['status', 'startTime']],
  changes(event) {
    if (!isOneOf(executionEvents, event)) return [];
    const apply = (record: ExecutionRecord | undefined): ExecutionRecord | undefined => {
      const execution = executionDecider.evolve(record ?? null, event);
      return execution ? recordOf(execution) : undefined;
    };
    return [{ id: event.data.executionId, apply }];
  },
};
