import { expect, it } from 'vitest';
import { event, given } from './decider.suite.ts';
import { executionDecider } from './executions.ts';

const about = { executionId: 'e', reportId: 'r', reportName: 'Sales' };
const run = {
  ...about,
  reportVersion: 1,
  startDate: '2025-02-01',
  endDate: '2025-02-28',
  parameters: [],
};
const result = { fileId: 'f', sha256: '', bytes: 1, rowCount: 1, warnings: [] };
const failure = { cause: 'query', detailFileId: 'd' };
const running = given(executionDecider, event('ExecutionStarted', run));

it('starts once, in the name of whoever asked', () => {
  expect(given(executionDecider).when({ type: 'Start', run })).toEqual([
    event('ExecutionStarted', run),
  ]);
  expect(running.state).toMatchObject({ status: 'running', startedBy: 'ann' });
  expect(running.when({ type: 'Start', run })).toEqual([]);
});

it.each([
  ['Complete', { result }, 'ExecutionCompleted', 'completed'],
  ['Fail', failure, 'ExecutionFailed', 'failed'],
  ['Cancel', {}, 'ExecutionCancelled', 'cancelled'],
])('ends by %s, and no later outcome changes that', (type, data, eventType, status) => {
  expect(running.when({ type, ...data })).toEqual([event(eventType, { ...about, ...data })]);
  const ended = running.after({ type, ...data });
  expect(ended.state.status).toBe(status);
  expect(ended.when({ type: 'Complete', result })).toEqual([]);
  expect(ended.when({ type: 'Fail', ...failure })).toEqual([]);
});

it('refuses to cancel a run that has ended, unless it was cancelled', () => {
  expect(running.after({ type: 'Complete', result }).when({ type: 'Cancel' }).code).toBe(
    'not_running',
  );
  expect(running.after({ type: 'Cancel' }).when({ type: 'Cancel' })).toEqual([]);
});
