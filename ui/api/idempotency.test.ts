import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError, unreachable } from './api-error.ts';
import { withIdempotencyKey } from './idempotency.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Sends `command`, fails with `error` if there is one, and gives the key that was used. */
async function keyOf(command: string, error?: Error) {
  let used = '';
  await withIdempotencyKey(command, async (key) => {
    used = key;
    if (error) throw error;
  }).catch(() => undefined);
  return used;
}

test('a second click shares the key, before the answer or just after it', async () => {
  const [first, second] = await Promise.all([keyOf('run'), keyOf('run')]);
  vi.advanceTimersByTime(200);
  expect([second, await keyOf('run')]).toEqual([first, first]);
});

test('a deliberate repeat gets a new key', async () => {
  const first = await keyOf('backup');
  vi.advanceTimersByTime(1000);
  expect(await keyOf('backup')).not.toBe(first);
});

test('a command that was undone in between gets a new key at once', async () => {
  const first = await keyOf('pause');
  await keyOf('activate');
  expect(await keyOf('pause')).not.toBe(first);
});

test.each([
  ['no answer', unreachable()],
  ['a fault', new ApiError(500)],
])('a retry after %s keeps the key, however late', async (command, error) => {
  const first = await keyOf(command, error);
  await keyOf('something else');
  vi.advanceTimersByTime(3_600_000);
  expect(await keyOf(command)).toBe(first);
});

test('a retry after a refusal gets a new key', async () => {
  const first = await keyOf('create', new ApiError(409));
  expect(await keyOf('create')).not.toBe(first);
});
