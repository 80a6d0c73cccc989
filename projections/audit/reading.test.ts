import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openSqliteReadStore } from '../../adapters/read-store/sqlite.ts';
import { feed } from './feed.ts';
import { everyRecord } from './reading.ts';

it.each(['asc', 'desc'] as const)(
  'gives every record once, %s, while others arrive',
  async (direction) => {
    const folder = mkdtempSync(join(tmpdir(), 'almanac-test-'));
    const store = openSqliteReadStore(join(folder, 'reads.sqlite'));
    onTestFinished(() => store.close().then(() => rmSync(folder, { recursive: true })));
    await store.create('g1', [feed]);
    await store.index('g1', [feed]);
    const generation = store.generation('g1');
    // Long runs of one instant, which a batch ends in the middle of.
    const record = (index) => ({
      id: String(10_000 + index),
      position: String(10_000 + index),
      at: `t${index % 3}`,
    });
    const records = Array.from({ length: 4500 }, (_, index) => record(index));
    await generation.put(feed.name, records);

    const models = { find: ({ name }, query) => generation.find(name, query) };
    const reading: any = { read: (query) => query(models) };
    const where = [{ op: 'lte', field: 'position', value: records.at(-1).position } as const];
    const ids: string[] = [];
    for await (const batch of everyRecord(reading, feed, {
      where,
      sort: { field: 'at', direction },
    })) {
      ids.push(...batch.map(({ id }) => id));
      await generation.put(
        feed.name,
        [0, 1, 2].map((more) => record(4500 + ids.length + more)),
      );
    }
    const inOrder = records.toSorted((a, b) => a.at.localeCompare(b.at)).map(({ id }) => id);
    expect(ids).toEqual(direction === 'asc' ? inOrder : inOrder.reverse());
  },
);
