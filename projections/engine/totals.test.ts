import fc from 'fast-check';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import type { Condition, ReadStore } from '../../adapters/read-store/port.ts';
import { openSqliteReadStore } from '../../adapters/read-store/sqlite.ts';
import { temporaryFolder } from '../../tests/harness/server.ts';
import { rememberTotals } from './totals.ts';

const store = openSqliteReadStore(join(temporaryFolder(), 'reads.sqlite'));
const OPEN: Condition[] = [{ op: 'eq', field: 'open', value: true }];
afterAll(() => store.close());

let generations = 0;

/** A collection of 600 open records, and a projector's two steps on it. */
async function collection(appendOnly: boolean) {
  const name = `g${generations++}`;
  const projection = { name: 'things', version: 1, indexes: [], appendOnly, changes: () => [] };
  await store.create(name, [projection]);
  const generation = store.generation(name);
  const watched = { ...generation, count: vi.fn(generation.count), ids: vi.fn(generation.ids) };
  const totalOf = rememberTotals({ generation: () => watched } as unknown as ReadStore);
  const head = { generation: name, checkpoint: '', schema: '', installationId: '' };
  const records = new Map<string, boolean>();
  let events = 0;
  const position = () => String(events).padStart(8, '0');

  function write(changes: [number, boolean][]) {
    const docs = changes.map(([number, open]) => {
      events += 1;
      return { id: appendOnly ? position() : `r${number}`, position: position(), open };
    });
    for (const { id, open } of docs) records.set(id, open);
    return generation.put('things', docs);
  }
  const advance = () => void (head.checkpoint = position());
  await write(Array.from({ length: 600 }, (_, number) => [number, true]));
  advance();
  return {
    write,
    advance,
    watched,
    total: () => totalOf({ ...head }, projection, OPEN),
    truth: () => [...records.values()].filter(Boolean).length,
  };
}

const step = fc.record({
  changes: fc.array(fc.tuple(fc.integer({ min: 590, max: 610 }), fc.boolean()), { maxLength: 4 }),
  advances: fc.boolean(),
  turnsBeforeWrite: fc.nat(30),
});

test.each([false, true])('a total stays exact while records come (append only: %s)', (appendOnly) =>
  fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 12 }), async (steps) => {
      const { write, advance, total, truth } = await collection(appendOnly);
      await total();
      for (const { changes, advances, turnsBeforeWrite } of steps) {
        const racing = [total(), total()];
        for (let turn = 0; turn < turnsBeforeWrite; turn++) await Promise.resolve();
        await write(changes);
        if (advances) advance();
        expect(await total()).toBe(truth());
        await Promise.all(racing);
      }
    }),
    { seed: 1, numRuns: 40 },
  ),
);

test.each([false, true])('it recounts only after a flood (append only: %s)', async (appendOnly) => {
  const { write, advance, total, truth, watched } = await collection(appendOnly);
  const walks = () => watched.count.mock.calls.length + watched.ids.mock.calls.length;
  for (let round = 0; round < 5; round++) {
    await write([[round, round % 2 === 0]]);
    advance();
    expect(await total()).toBe(truth());
  }
  expect(walks()).toBe(2);

  await write(Array.from({ length: 6000 }, (_, number) => [number, number % 3 === 0]));
  expect(await total()).toBe(truth());
  expect(walks()).toBe(3);
});
