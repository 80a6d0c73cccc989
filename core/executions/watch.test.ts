import { randomUUID } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import { executionStream } from '../../domain/executions.ts';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { rowsSoFar, watchRuns } from './watch.ts';

it('shows 1,000 waiting runs alive and hears of a cancel, with no call to a store for each', async () => {
  const own = await embeddedCore();
  const core = { ...own, config: { ...own.config, soleServer: false } };
  const cancelled: string[] = [];
  const runs = Array.from({ length: 1000 }, (_, index) => {
    const id = `run-${index}`;
    return { id, rows: 0, onCancel: () => cancelled.push(id) };
  });
  const reads = vi.spyOn(core.log, 'readStream');
  const writes = vi.spyOn(core.state, 'set');
  const stops = runs.map(watchRuns(core).add);
  await expect.poll(() => reads.mock.calls.length).toBe(1000);
  expect((await watchRuns(core).liveIds()).size).toBe(1000);

  const event = () => ({ id: randomUUID(), type: 'Any', data: '{}', metadata: '{}' });
  await core.log.append(executionStream('run-1'), -1, [event()]);
  await core.log.append(executionStream('run-7'), -1, [event(), event()]);
  runs[3].rows = 42;
  await expect
    .poll(async () => [cancelled, await rowsSoFar(core, 'run-3')])
    .toEqual([['run-7'], 42]);
  expect(reads).toHaveBeenCalledTimes(1000);
  expect(new Set(writes.mock.calls.map(([, key]) => key))).toEqual(
    new Set([core.tasks.processId, 'run-3']),
  );
  for (const stop of stops) stop();
});
