import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { watchdog } from './watchdog.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = () => new Promise<never>(() => {});

test('gives up on a silent service after three seconds', async () => {
  const failed = vi.fn();
  watchdog('MongoDB', never)(never()).catch(failed);
  await vi.advanceTimersByTimeAsync(2900);
  expect(failed).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(100);
  expect(failed.mock.calls[0][0]).toMatchObject({ name: 'Unavailable', service: 'MongoDB' });
});

test('lets work run for minutes while the service answers, and leaves no timer', async () => {
  const work = new Promise((resolve) => setTimeout(resolve, 300_500, 'built'));
  const watched = watchdog('MongoDB', async () => {})(work);
  await vi.advanceTimersByTimeAsync(300_500);
  expect(await watched).toBe('built');
  expect(vi.getTimerCount()).toBe(0);
});

test('quick work costs no ping, and slow calls share one', async () => {
  const ping = vi.fn(never);
  const watch = watchdog('Kafka', ping);
  await watch(Promise.resolve());
  await vi.advanceTimersByTimeAsync(5000);
  expect(ping).not.toHaveBeenCalled();
  for (let call = 0; call < 50; call++) watch(never()).catch(() => {});
  await vi.advanceTimersByTimeAsync(5000);
  expect(ping).toHaveBeenCalledOnce();
});
