import { beforeAll, describe, expect, test } from 'vitest';
import { GenerationDropped, type Condition, type Generation, type ReadStore } from './port.ts';

const SPECS = [{ name: 'orders', indexes: [['name'], ['region', 'total'], ['tags']] }];

const ORDERS = [
  { id: 'a', name: 'Zoë', region: 'EU', total: 10, paid: true, tags: ['x', '$y'] },
  { id: 'b', name: 'apple.*', region: 'EU', total: 2.5, paid: false, tags: [] },
  { id: 'c', name: '$name', region: 'US', total: 100, paid: true, tags: ['xx'] },
  { id: 'd', name: '🎉', region: null, total: 9, paid: false },
  { id: 'e', name: '\uff5e 50%_', total: 10, paid: true },
  { id: '5', name: null, region: 'US', total: null, paid: false, file: { size: 1 } },
].map((order) => ({ ...order, position: '01' }));

const idsOf = (docs: { id: string }[]) => docs.map(({ id }) => id).join('');
const headOf = (generation: string) => ({
  generation,
  checkpoint: '05',
  schema: 's1',
  installationId: 'i1',
});

/** The store is empty at first, and the tests share it. */
export function readStoreSuite(current: () => ReadStore) {
  async function created(name: string) {
    await current().create(name, SPECS);
    await current().index(name, SPECS);
    return current().generation(name);
  }

  describe('queries', () => {
    let orders: Generation;
    beforeAll(async () => {
      orders = await created('queries');
      await orders.insert('orders', ORDERS);
    });
    const is = (op, field, value) => ({ op, field, value });

    test.each<[Condition, string]>([
      [is('eq', 'region', 'EU'), 'ab'],
      [is('eq', 'region', null), 'de'],
      [is('ne', 'region', 'EU'), '5cde'],
      [is('ne', 'file', null), '5'],
      [is('eq', 'paid', false), '5bd'],
      [is('eq', 'total', '10'), ''],
      [is('eq', 'id', 5), ''],
      [is('eq', 'name', '$name'), 'c'],
      [is('gt', 'total', 9), 'ace'],
      [is('gte', 'total', 9), 'acde'],
      [is('lt', 'total', 9), 'b'],
      [is('lte', 'region', 'EU'), 'ab'],
      [is('gte', 'region', null), ''],
      [{ op: 'in', field: 'total', values: [2.5, 100] }, 'bc'],
      [{ op: 'in', field: 'id', values: [] }, ''],
      [{ op: 'notIn', field: 'total', values: [2.5, 100] }, '5ade'],
      [{ op: 'notIn', field: 'id', values: [] }, '5abcde'],
      [is('has', 'tags', 'x'), 'a'],
      [is('has', 'tags', '$y'), 'a'],
      [is('contains', 'name', '.*'), 'b'],
      [is('contains', 'name', '$name'), 'c'],
      [is('contains', 'name', '%_'), 'e'],
      [is('contains', 'name', 'ë'), 'a'],
      [is('contains', 'name', 'zo'), ''],
      [is('contains', 'name', "(\\' OR 1"), ''],
      [is('contains', 'name', ''), 'abcde'],
      [{ op: 'any', of: [] }, ''],
      [{ op: 'any', of: [is('eq', 'id', 'd'), is('contains', 'name', '$name')] }, 'cd'],
    ])('%j finds "%s"', async (condition, ids) => {
      expect(idsOf(await orders.find('orders', { where: [condition] }))).toBe(ids);
      expect(await orders.count('orders', [condition])).toBe(ids.length);
      expect((await orders.ids('orders', [condition])).sort().join('')).toBe(ids);
      const changed = await orders.changed('orders', { after: '', where: [condition], limit: 9 });
      expect(changed).toHaveLength(ORDERS.length);
      expect([...idsOf(changed.filter(({ matches }) => matches))].sort().join('')).toBe(ids);
    });

    test('gives the same page wherever it is said to be likely', async () => {
      const sort = { field: 'total', direction: 'desc' } as const;
      for (const where of [[], [is('eq', 'paid', false)], [is('ne', 'region', 'US')]]) {
        for (const page of [{ limit: 1 }, { offset: 1, limit: 2 }, { limit: 6 }]) {
          const query = { where, sort, ...page };
          const expected = await orders.find('orders', query);
          for (let likelyAmong = 0; likelyAmong < 8; likelyAmong++)
            expect(await orders.find('orders', { ...query, likelyAmong })).toEqual(expected);
        }
      }
    });

    test('gives the records past a position, up to a limit', async () => {
      const changed = (after, limit) => orders.changed('orders', { after, where: [], limit });
      expect(await changed('01', 9)).toEqual([]);
      const some = { id: expect.any(String), position: '01', matches: true };
      expect(await changed('00', 2)).toEqual([some, some]);
    });

    test('sorts by code point with null first, breaks ties by id, and pages', async () => {
      const sorted = async (field, direction, page = {}) =>
        idsOf(await orders.find('orders', { sort: { field, direction }, ...page }));
      expect(await sorted('name', 'asc')).toBe('5cabed');
      expect(await sorted('total', 'desc')).toBe('ceadb5');
      expect(await sorted('region', 'asc')).toBe('deab5c');
      expect(await sorted('id', 'desc', { offset: 1, limit: 2 })).toBe('dc');
      expect(await sorted('id', 'asc', { offset: 4 })).toBe('de');
      expect(await sorted('id', 'asc', { limit: 0 })).toBe('');
    });

    test('takes 5,000 ids in one condition', async () => {
      const ids = [...Array.from({ length: 4998 }, (_, n) => `other-${n}`), 'c', 'a'];
      expect(await orders.get('orders', ids)).toEqual([ORDERS[0], ORDERS[2]]);
    });

    test('groups, with null for a missing field', async () => {
      expect(await orders.group('orders', { where: [], by: ['region'], measure: 'total' })).toEqual(
        [
          { key: [null], count: 2, sum: 19, max: 10 },
          { key: ['EU'], count: 2, sum: 12.5, max: 10 },
          { key: ['US'], count: 2, sum: 100, max: 100 },
        ],
      );
      const where = [is('eq', 'region', 'EU')];
      expect(await orders.group('orders', { where, by: ['region', 'paid'] })).toEqual([
        { key: ['EU', false], count: 1, sum: 0, max: null },
        { key: ['EU', true], count: 1, sum: 0, max: null },
      ]);
      expect(await orders.group('orders', { where, by: [], measure: 'total' })).toEqual([
        { key: [], count: 2, sum: 12.5, max: 10 },
      ]);
      expect(await orders.group('orders', { where: [is('eq', 'id', '?')], by: [] })).toEqual([]);
    });

    test.each(['$where', "name') --", 'file.size', ''])('refuses the field %j', async (field) => {
      await expect(orders.count('orders', [is('eq', field, 1)])).rejects.toThrow('no valid field');
      const sort = { field, direction: 'asc' as const };
      await expect(orders.find('orders', { sort })).rejects.toThrow('no valid field');
    });
  });

  test('keeps any JSON, whatever its keys', async () => {
    const orders = await created('json');
    const nested = '{"a.b":1,"$ref":"x","$id":2,"__proto__":[{"\\u0000":null}],"":0.1}';
    const doc = {
      id: '$a.b',
      position: '01',
      big: 2 ** 53 - 1,
      nested: JSON.parse(nested),
      list: [[1]],
    };
    await orders.put('orders', [{ ...doc, absent: undefined } as typeof doc]);
    const [read] = await orders.get<typeof doc>('orders', [doc.id]);
    expect(JSON.stringify(read)).toBe(JSON.stringify(doc));
  });

  test('only a newer position replaces a record, however writers race', async () => {
    const orders = await created('racing');
    const version = (id, n) => ({ id, position: `0${n}`, [`field${n}`]: n });
    await orders.put('orders', [version('a', 2), version('b', 3), version('b', 1)]);
    await orders.put('orders', [{ ...version('a', 1), position: '02' }, version('b', 4)]);
    await Promise.all([3, 1, 9, 4, 7].map((n) => orders.put('orders', [version('c', n)])));
    expect(await orders.find('orders', {})).toEqual([
      version('a', 2),
      version('b', 4),
      version('c', 9),
    ]);
  });

  test('stores more records than one batch holds, and none', async () => {
    const orders = await created('many');
    const docs = Array.from({ length: 4500 }, (_, n) => ({
      id: `o${n}`,
      position: '01',
      total: 1,
    }));
    await orders.insert('orders', []);
    await orders.insert('orders', docs.slice(0, 4100));
    await orders.put(
      'orders',
      docs.slice(2000).map((doc) => ({ ...doc, position: '02', total: 2 })),
    );
    expect(await orders.group('orders', { where: [], by: [], measure: 'total' })).toMatchObject([
      { count: 4500, sum: 7000 },
    ]);
  });

  test('swaps generations only as expected, and moves the checkpoint only forward', async () => {
    const store = current();
    await Promise.all([created('one'), created('two')]);
    expect(await store.head()).toBeNull();
    expect(await store.advance('one', '09')).toBe(false);
    expect(await store.activate(headOf('one'), 'two')).toBe(false);
    expect(await store.activate(headOf('one'), null)).toBe(true);
    expect(await store.activate(headOf('two'), null)).toBe(false);
    expect([await store.advance('one', '07'), await store.advance('one', '06')]).toEqual([
      true,
      true,
    ]);
    expect(await store.head()).toEqual({ ...headOf('one'), checkpoint: '07' });
    expect(await store.activate(headOf('two'), 'one')).toBe(true);
    expect(await store.advance('one', '09')).toBe(false);
    await store.drop('two');
    expect(await store.head()).toEqual(headOf('two'));
    expect(await store.generation('two').count('orders', [])).toBe(0);
  });

  test('a dropped generation answers nothing and stays dropped', async () => {
    const store = current();
    const [dropped, kept] = [await created('old'), await created('old2')];
    await Promise.all([dropped.put('orders', ORDERS), kept.put('orders', ORDERS)]);
    await dropped.find('orders', {});
    await store.drop('old');
    await store.drop('old');
    for (const call of [
      () => dropped.find('orders', {}),
      () => dropped.count('orders', []),
      () => dropped.group('orders', { where: [], by: [] }),
      () => dropped.put('orders', ORDERS),
      () => dropped.insert('orders', ORDERS),
      () => store.index('old', SPECS),
      () => dropped.get('orders', ['a']),
    ]) {
      await expect(call()).rejects.toThrow(GenerationDropped);
    }
    expect(await store.activate(headOf('old'), (await store.head())?.generation ?? null)).toBe(
      false,
    );
    expect(await store.generations()).not.toContain('old');
    expect(await store.generations()).toContain('old2');
    expect(await kept.count('orders', [])).toBe(ORDERS.length);
    expect((await store.probe()).bytes).toBeGreaterThan(0);
  });
}
