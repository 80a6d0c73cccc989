import { expect, it } from 'vitest';
import { batchDecider, NO_COUNTS } from './batches.ts';
import { event, given } from './decider.suite.ts';

const about = { batchId: 'b', uploadId: 'u', uploadName: 'Products' };
const start = {
  ...about,
  uploadVersion: 1,
  tableName: 'products',
  mode: 'insert',
  allOrNothing: false,
  fileName: 'products.csv',
  fileId: 'f',
  sha256: '',
  bytes: 9,
};
const finish = {
  status: 'completed',
  counts: { ...NO_COUNTS, total: 2, successful: 2, inserted: 2 },
  resultsFileId: 'r',
};
const running = given(batchDecider, event('BatchStarted', start));

it('starts once, and cannot end before that', () => {
  expect(given(batchDecider).when({ type: 'Start', start })).toEqual([
    event('BatchStarted', start),
  ]);
  expect(running.when({ type: 'Start', start })).toEqual([]);
  expect(given(batchDecider).when({ type: 'Finish', finish }).status).toBe(404);
});

it('keeps its outcome once it has one', () => {
  expect(running.when({ type: 'Finish', finish })).toEqual([
    event('BatchFinished', { ...about, ...finish }),
  ]);
  const finished = running.after({ type: 'Finish', finish });
  expect(finished.when({ type: 'Interrupt' })).toEqual([]);
  expect(finished.when({ type: 'Finish', finish: { ...finish, status: 'failed' } })).toEqual([]);
});

it('takes the outcome of a loader that was only stalled', () => {
  expect(running.when({ type: 'Interrupt' })).toEqual([event('BatchInterrupted', about)]);
  const interrupted = running.after({ type: 'Interrupt' });
  expect(interrupted.after({ type: 'Finish', finish }).state).toMatchObject({
    status: 'completed',
    inserted: 2,
  });
});
