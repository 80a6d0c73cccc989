import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { newMongoDatabase } from '../../tests/stack/shared.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { scratchPaths } from '../common.suite.ts';
import { connectMongo } from '../mongo/connection.ts';
import { openMongoStateStore } from './mongo.ts';
import { openSqliteStateStore } from './sqlite.ts';
import { stateStoreSuite } from './state-store.suite.ts';

const describeMongo = await describeWith('mongodb');
const newPath = scratchPaths();

describe('SQLite', () => {
  const state = openSqliteStateStore(newPath());
  afterAll(() => state.close());

  stateStoreSuite(() => state);
});

describeMongo('MongoDB', () => {
  let mongo, state;
  beforeAll(async () => {
    mongo = await connectMongo(await newMongoDatabase());
    state = await openMongoStateStore(mongo);
  });
  afterAll(() => mongo?.close());

  stateStoreSuite(() => state);

  test('a machine whose clock runs ahead cannot take a live lease', async () => {
    await state.acquireLease('clock', 'first', 600_000);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 86_400_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await state.acquireLease('clock', 'hasty', 600_000)).toBe(false);
  });

  test('a purge frees what has expired', async () => {
    await state.set('purged', 'key', 1, -1);
    await state.purgeExpired();
    expect(await mongo.db.collection('state_entries').countDocuments({ space: 'purged' })).toBe(0);
  });

  test('a newer format is refused', async () => {
    await mongo.checkFormat('state', 99);
    await expect(openMongoStateStore(mongo)).rejects.toThrow('newer Almanac (format 99');
  });
});
