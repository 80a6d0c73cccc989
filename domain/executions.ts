import type { Recorded } from '../contracts/envelope.ts';
import { conflict } from '../contracts/errors.ts';
import type { ExecutionEvent, ExecutionStatus, StoredResult } from '../contracts/executions.ts';
import type { Decider } from './decider.ts';

type Started = (ExecutionEvent & { type: 'ExecutionStarted' })['data'];

export type FailureCause = (ExecutionEvent & { type: 'ExecutionFailed' })['data']['cause'];

export interface Execution extends Omit<Started, 'executionId'> {
  id: string;
  status: ExecutionStatus;
  startTime: string;
  endTime: string | null;
  startedBy: string;
  startedById: string;
  result: StoredResult | null;
  failure: { cause: FailureCause; detailFileId: string | null } | null;
}

export type ExecutionCommand =
  | { type: 'Start'; run: Started }
  | { type: 'Complete'; result: StoredResult }
  | { type: 'Fail'; cause: FailureCause; detailFileId: string | null }
  | { type: 'Cancel' };

export function executionStream(id: string): string {
  return `execution-${id}`;
}

function decide(command: ExecutionCommand, execution: Execution | null): ExecutionEvent[] {
  if (command.type === 'Start')
    return execution ? [] : [{ type: 'ExecutionStarted', data: command.run }];
  if (!execution || execution.status === 'cancelled') return [];
  if (execution.status !== 'running') {
    if (command.type === 'Cancel') throw conflict('not_running', 'This run has already ended.');
    return [];
  }
  const about = {
    executionId: execution.id,
    reportId: execution.reportId,
    reportName: execution.reportName,
  };
  switch (command.type) {
    case 'Complete':
      return [{ type: 'ExecutionCompleted', data: { ...about, result: command.result } }];
    case 'Fail':
      return [
        {
          type: 'ExecutionFailed',
          data: { ...about, cause: command.cause, detailFileId: command.detailFileId },
        },
      ];
    case 'Cancel':
      return [{ type: 'ExecutionCancelled', data: about }];
  }
}

function evolve(execution: Execution | null, event: Recorded<ExecutionEvent>): Execution | null {
  if (event.type === 'ExecutionStarted') {
    const { executionId: id, ...run } = event.data;
    const { id: startedById, username: startedBy } = event.actor;
    return {
      id,
      status: 'running',
      startTime: event.at,
      endTime: null,
      startedBy,
      startedById,
      result: null,
      failure: null,
      ...run,
    };
  }
  if (!execution) return null;
  const ended = { ...execution, endTime: event.at };
  switch (event.type) {
    case 'ExecutionCompleted':
      return { ...ended, status: 'completed', result: event.data.result };
    case 'ExecutionFailed':
      return {
        ...ended,
        status: 'failed',
        failure: { cause: event.data.cause, detailFileId: event.data.detailFileId },
      };
    case 'ExecutionCancelled':
      return { ...ended, status: 'cancelled' };
  }
}

export const executionDecider: Decider<ExecutionCommand, Execution | null, ExecutionEvent> = {
  initial: null,
  decide,
  evolve,
};
