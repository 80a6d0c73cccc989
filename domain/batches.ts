import type { BatchCounts, BatchEvent, BatchStatus } from '../contracts/batches.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { notFound } from '../contracts/errors.ts';
import type { Decider } from './decider.ts';

type DataOf<Type> = Extract<BatchEvent, { type: Type }>['data'];
export type Start = DataOf<'BatchStarted'>;
export type Finish = Pick<DataOf<'BatchFinished'>, 'status' | 'counts' | 'resultsFileId'>;

/** One file, loaded against one upload configuration. */
export interface Batch extends Omit<Start, 'batchId'>, BatchCounts {
  id: string;
  status: BatchStatus;
  userId: string;
  uploadedBy: string;
  startedAt: string;
  finishedAt: string | null;
  resultsFileId: string | null;
}

export type BatchCommand =
  { type: 'Start'; start: Start } | { type: 'Finish'; finish: Finish } | { type: 'Interrupt' };

export const NO_COUNTS: BatchCounts = {
  total: 0,
  successful: 0,
  failed: 0,
  inserted: 0,
  updated: 0,
  deleted: 0,
  rounded: 0,
};

export function batchStream(id: string): string {
  return `batch-${id}`;
}

export function started(
  { batchId, ...start }: Start,
  { actor, at }: Pick<Recorded<BatchEvent>, 'actor' | 'at'>,
): Batch {
  return {
    id: batchId,
    ...start,
    ...NO_COUNTS,
    status: 'running',
    userId: actor.id,
    uploadedBy: actor.username,
    startedAt: at,
    finishedAt: null,
    resultsFileId: null,
  };
}

export function finished(batch: Batch, finish: Finish, at: string): Batch {
  const { status, counts, resultsFileId } = finish;
  return { ...batch, ...counts, status, resultsFileId, finishedAt: at };
}

function decide(command: BatchCommand, batch: Batch | null): BatchEvent[] {
  if (command.type === 'Start') return batch ? [] : [{ type: 'BatchStarted', data: command.start }];
  if (!batch) throw notFound('Batch');
  const about = { batchId: batch.id, uploadId: batch.uploadId, uploadName: batch.uploadName };
  if (command.type === 'Interrupt')
    return batch.status === 'running' ? [{ type: 'BatchInterrupted', data: about }] : [];
  const isOpen = batch.status === 'running' || batch.status === 'interrupted';
  return isOpen ? [{ type: 'BatchFinished', data: { ...about, ...command.finish } }] : [];
}

function evolve(batch: Batch | null, event: Recorded<BatchEvent>): Batch | null {
  switch (event.type) {
    case 'BatchStarted':
      return started(event.data, event);
    case 'BatchFinished':
      return batch && finished(batch, event.data, event.at);
    case 'BatchInterrupted':
      return batch && { ...batch, status: 'interrupted', finishedAt: event.at };
  }
}

export const batchDecider: Decider<BatchCommand, Batch | null, BatchEvent> = {
  initial: null,
  decide,
  evolve,
};
