import { expect, onTestFinished, test, vi } from 'vitest';
import { Unavailable } from '../../../contracts/errors.ts';
import { probe } from './probe.ts';
import { spaceFinding } from './stores.ts';

const MB = 1024 * 1024;

test('a service that never answers is an error', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const result = probe('database', 'Event log', () => new Promise(() => {}));
  await vi.advanceTimersByTimeAsync(4000);
  expect(await result).toMatchObject({ status: 'error', message: 'No answer within 4 s' });
});

test('a failure gives its cause, without the password', async () => {
  const error = new Unavailable('MongoDB', new Error('mongodb://app:hunter2@db refused us'));
  const { message } = await probe('database', 'Read store', () => Promise.reject(error));
  expect(message).toBe('MongoDB is unreachable: mongodb://app:***@db refused us');
});

test.each([
  [2048, 'healthy', '2.0 GB free of 4.0 GB'],
  [500, 'warning', 'Only 500.0 MB free of 4.0 GB'],
  [50, 'error', 'Only 50.0 MB free of 4.0 GB'],
])('%i MB of free space is %s', (free, status, message) => {
  expect(spaceFinding(free * MB, 4096 * MB)).toEqual({ status, message });
});
