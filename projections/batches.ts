import { batchEvents } from '../contracts/batches.ts';
import { type Batch, batchDecider } from '../core/batches/decider.ts';
import { folded, isOneOf, type Projection } from './engine/projection.ts';

export interface BatchRecord extends Batch {
  search: string;
}

export const batches: Projection<BatchRecord> = {
  name: 'batches',
  version: 1,
  indexes: [
    ['startedAt'],
    ['userId', 'startedAt'],
    ['uploadId', 'startedAt'],
    ['status', 'startedAt'],
    ['sha256', 'uploadId', 'startedAt'],
  ],
  changes(event) {
    if (!isOneOf(batchEvents, event)) return [];
    const apply = (record: BatchRecord | undefined): BatchRecord | undefined => {
      const batch = batchDecider.evolve(record ?? null, event);
      if (!batch) return undefined;
      const { fileName, uploadName, tableName, uploadedBy } = batch;
      return { ...batch, search: folded(fileName, uploadName, tableName, uploadedBy) };
    };
    return [{ id: event.data.batchId, apply }];
  },
};
