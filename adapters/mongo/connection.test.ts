import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startMongo } from '../../tests/stack/mongo.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { all, eventually, expectUnavailable, whileFrozen } from '../common.suite.ts';
import { openGridFsFileStore } from '../file-store/gridfs.ts';
import { openMongoReadStore } from '../read-store/mongo.ts';
import { openMongoStateStore } from '../state-store/mongo.ts';
import { connectMongo } from './connection.ts';

const describeMongo = await describeWith('mongodb');

describeMongo('the stores on one MongoDB', () => {
  let server, mongo, read, state, files;
  beforeAll(async () => {
    server = await startMongo({ args: ['--setParameter=enableTestCommands=1'] });
    mongo = await connectMongo(server.url);
    read = await openMongoReadStore(mongo);
    await read.create('one', [{ name: 'orders', indexes: [] }]);
    state = await openMongoStateStore(mongo);
    files = await openGridFsFileStore(mongo);
  });
  afterAll(async () => {
    await mongo?.close();
    await server?.stop();
  });

  async function survives(name: string, outage: (during: () => Promise<void>) => Promise<void>) {
    const orders = read.generation('one');
    const docs = [{ id: name, position: '01' }];
    await files.write(name, [Buffer.from(name)]);
    await state.set('vault', name, 'answered');
    await state.acquireLease(name, 'holder', 600_000);
    await orders.insert('orders', [{ id: `${name} before`, position: '01' }]);
    await orders.count('orders', []);
    await state.set('vault', 'synced', 'last');
    const download = await files.read(name);
    await outage(() =>
      expectUnavailable('MongoDB', {
        head: read.head(),
        find: orders.find('orders', {}),
        put: orders.put('orders', docs),
        insert: orders.insert('orders', docs),
        get: state.get('vault', name),
        entries: all(state.entries('vault')),
        lease: state.acquireLease('other', 'holder', 1000),
        logs: state.findLogs({ offset: 0, limit: 1 }),
        write: files.write(`${name}.2`, [Buffer.from(name)]),
        download: buffer(download),
        probe: state.probe(),
        connect: connectMongo(server.url),
      }),
    );
    await eventually(() => orders.put('orders', docs));
    expect(await orders.get('orders', [name])).toEqual(docs);
    expect(await orders.count('orders', [])).toBe((await orders.find('orders', {})).length);
    expect(await state.get('vault', name)).toBe('answered');
    expect(await state.leaseHolder(name)).toBe('holder');
    expect(String(await buffer(await files.read(name)))).toBe(name);
  }

  test('are unavailable while it is dead, and lose nothing that was answered', () =>
    survives('dead', async (during) => {
      await server.halt();
      await during().finally(server.resume);
    }));

  test('are unavailable while it is frozen, and then recover', () =>
    survives('frozen', (during) => whileFrozen(server, during)));

  function failNext(command: string, data: object, times = 1) {
    const failCommand = { mode: { times }, data: { failCommands: [command], ...data } };
    return mongo.db.admin().command({ configureFailPoint: 'failCommand', ...failCommand });
  }

  test('slow work on a server that answers is not cut', async () => {
    await failNext('createIndexes', { blockConnection: true, blockTimeMS: 3500 });
    await read.index('one', [{ name: 'orders', indexes: [['total']] }]);
    expect(await mongo.db.collection('read_one_orders').indexExists('total_1__id_1')).toBe(true);
  });

  test('a connection lost during a bulk write is an outage, and a full disk a 507', async () => {
    await failNext('insert', { closeConnection: true });
    const insert = read.generation('one').insert('orders', [{ id: 'lost', position: '01' }]);
    await expectUnavailable('MongoDB', { insert });
    await failNext('update', { errorCode: 14031 });
    await expect(state.set('vault', 'full', 1)).rejects.toMatchObject({ status: 507 });
  });

  test('a socket error that the driver does not wrap is an outage', async () => {
    const ended = Object.assign(new Error('This socket has been ended'), { code: 'EPIPE' });
    await expectUnavailable('MongoDB', { run: mongo.run(() => Promise.reject(ended)) });
  });

  test('signs in with the credentials in the URL', async () => {
    await mongo.db.command({ createUser: 'almanac', pwd: 'p@ss', roles: ['readWrite'] });
    const as = (password) => connectMongo(server.url.replace('//', `//almanac:${password}@`));
    await expect(as('wrong')).rejects.toMatchObject({
      cause: { message: 'Authentication failed.' },
    });
    await (await as('p%40ss')).close();
    await expect(as('p@ss:x')).rejects.toThrow(/^The MongoDB URL is not valid(?!.*p@ss)/);
  });
});
