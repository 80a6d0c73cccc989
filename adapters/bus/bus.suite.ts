import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../common.suite.ts';
import type { Bus } from './port.ts';

export interface BusFixture {
  bus: Bus;
  /** Sends wakes as the product does for this kind of bus. */
  wake(...deliveryIds: string[]): Promise<void>;
  sendMalformed(): Promise<void>;
}

/** Consumes until `stop`, or the end of the test. */
export function listen(bus: Bus) {
  const stopping = new AbortController();
  const heard = { wakes: [] as string[], malformed: [] as string[], errors: [] as any[] };
  const consuming = bus.consume(
    {
      onWake: ({ deliveryId }) => heard.wakes.push(deliveryId),
      onMalformed: (reason) => heard.malformed.push(reason),
      onError: (error) => heard.errors.push(error),
    },
    stopping.signal,
  );
  async function stop() {
    stopping.abort();
    await consuming;
  }
  onTestFinished(stop);
  return { ...heard, stop };
}

export function busSuite(open: () => BusFixture) {
  test('carries wakes from before and after the start, and resumes where it stopped', async () => {
    const { bus, wake } = open();
    await eventually(() => wake('early'));
    const first = listen(bus);
    await wake('a', 'b');
    await expect.poll(() => new Set(first.wakes)).toEqual(new Set(['a', 'b', 'early']));
    await first.stop();
    await wake('c');
    const second = listen(bus);
    await expect.poll(() => second.wakes).toEqual(['c']);
    await bus.probe();
  });

  test('a malformed message is reported and blocks nothing', async () => {
    const { bus, wake, sendMalformed } = open();
    await eventually(() => bus.probe());
    await sendMalformed();
    await wake('after');
    const heard = listen(bus);
    await expect.poll(() => heard.wakes).toContain('after');
    expect(heard.malformed).toHaveLength(1);
  });
}
