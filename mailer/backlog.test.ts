import { pino } from 'pino';
import { expect, it, onTestFinished, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../contracts/limits.ts';
import type { Config } from '../core/config.ts';
import { createTasks } from '../core/runtime/tasks.ts';
import { openBacklog } from './backlog.ts';

it('comes back soon to a delivery whose handling failed, and less often if it goes on', async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const logger = pino({ enabled: false });
  const config = { limits: DEFAULT_LIMITS } as Config;
  const clock = { now: () => Date.now(), uptime: () => Date.now() };
  const seconds: number[] = [];
  async function handle() {
    if (seconds.push(Date.now() / 1000) < 8) throw new Error('A fault');
    return null;
  }
  const handling = { queueOf: async () => 'sending', handle };
  openBacklog({ tasks: createTasks(logger), logger, config, clock }, handling)('a-delivery');
  await vi.advanceTimersByTimeAsync(600_000);
  expect(seconds).toEqual([0, 2, 6, 14, 30, 62, 122, 182]);
});
