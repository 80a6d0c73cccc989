import { expect, it } from 'vitest';
import { createQuota } from './quota.ts';

const never = new AbortController().signal;

it('keeps each holder to its share and all to the total, and frees an amount only once', () => {
  const quota = createQuota({ total: 10, share: 6 });
  const release = quota.takeNow('ann', 6);
  expect([quota.takeNow('ann', 1), quota.takeNow('bo', 5)]).toEqual([null, null]);
  release();
  release();
  expect(quota.takeNow('bo', 100)).not.toBeNull();
  expect(quota.takeNow('ann', 5)).toBeNull();
  expect(quota.takeNow('ann', 4)).not.toBeNull();
});

it('serves the holder that has least first, and skips a waiter that gave up', async () => {
  const quota = createQuota({ total: 2, share: 2 });
  const [first] = [quota.takeNow('ann', 1), quota.takeNow('ann', 1)];
  const leaving = new AbortController();
  const left = quota.take('cy', 1, leaving.signal);
  const [ann, bo] = ['ann', 'bo'].map((name) => quota.take(name, 1, never).then(() => name));
  leaving.abort();
  first();
  expect([await left, await Promise.race([ann, bo])]).toEqual([null, 'bo']);
});
