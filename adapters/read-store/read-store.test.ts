import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { newMongoDatabase } from '../../tests/stack/shared.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { scratchPaths } from '../common.suite.ts';
import { connectMongo } from '../mongo/connection.ts';
import { filterOf, sortOf } from './mongo-query.ts';
import { openMongoReadStore } from './mongo.ts';
import type { Query } from './port.ts';
import { readStoreSuite } from './read-store.suite.ts';
import { findSql } from './sqlite-query.ts';
import { openSqliteReadStore } from './sqlite.ts';

const describeMongo = await describeWith('mongodb');
const newPath = scratchPaths();

const inEurope = { op: 'eq', field: 'region', value: 'EU' } as const;
const INDEXED: [Query, string][] = [
  [{ sort: { field: 'name', direction: 'desc' }, limit: 10 }, 'name'],
  [{ where: [{ op: 'eq', field: 'name', value: 'Zoë' }] }, 'name'],
  [{ where: [inEurope], sort: { field: 'total', direction: 'desc' } }, 'region'],
  [
    {
      where: [inEurope, { op: 'gte', field: 'total', value: 5 }],
      sort: { field: 'total', direction: 'asc' },
    },
    'region',
  ],
];

describe('SQLite', () => {
  const file = newPath();
  const store = openSqliteReadStore(file);
  afterAll(() => store.close());

  readStoreSuite(() => store);

  function plan(query: Query) {
    const db = new Sqlite(file, { readonly: true });
    const { text, values } = findSql('read_queries_orders', query);
    const steps = db.prepare<unknown[], any>(`EXPLAIN QUERY PLAN ${text}`).all(values);
    db.close();
    return steps.map(({ detail }) => detail).join('\n');
  }

  test.each(INDEXED)('%j is filtered and sorted by an index', (query, first) => {
    expect(plan(query)).toContain(`INDEX read_queries_orders:${first},`);
    expect(plan(query)).not.toContain('TEMP B-TREE');
  });

  test.each(['id', 'region'])('a list of values for %s is looked up in an index', (field) => {
    expect(plan({ where: [{ op: 'in', field, values: ['a'] }] })).toMatch(/^SEARCH .* INDEX/);
  });
});

describeMongo('MongoDB', () => {
  let mongo, store;
  beforeAll(async () => {
    mongo = await connectMongo(await newMongoDatabase());
    store = await openMongoReadStore(mongo);
  });
  afterAll(() => mongo?.close());

  readStoreSuite(() => store);

  test.each(INDEXED)(
    '%j is filtered and sorted by an index',
    async ({ where = [], sort }, first) => {
      const orders = mongo.db.collection('read_queries_orders');
      const { queryPlanner } = await orders.find(filterOf(where)).sort(sortOf(sort)).explain();
      const plan = JSON.stringify(queryPlanner.winningPlan);
      expect(plan).toContain(`"indexName":"${first}_1`);
      expect(plan).not.toContain('"SORT"');
    },
  );
});
