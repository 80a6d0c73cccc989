import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { entriesOf, linesOf, newPath } from '../harness/archives.ts';
import { type Client, newUser, signIn, userFields } from '../harness/client.ts';
import { almanac } from '../harness/process.ts';
import { type Server, startServer } from '../harness/server.ts';

type Row = { key: string; value: string };

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

function inState<T>(work: (db: Sqlite.Database) => T, dataDir = server.dataDir): T {
  const db = new Sqlite(join(dataDir, 'state.sqlite'));
  try {
    return work(db);
  } finally {
    db.close();
  }
}

function vault(dataDir?: string): Row[] {
  const text = `SELECT key, value FROM entries WHERE space = 'vault' ORDER BY key`;
  return inState((db) => db.prepare<[], Row>(text).all(), dataDir);
}

function inFiles(rows: Row[]): Row[] {
  const files = ['', '-wal'].map((end) => readFileSync(join(server.dataDir, `state.sqlite${end}`)));
  return rows.filter(({ value }) => files.some((bytes) => bytes.includes(value)));
}

const keysIn = async (archive: string) =>
  linesOf(await entriesOf(archive), 'vault/').map((line) => JSON.parse(line).key);
const urlOf = (name: string) => `postgres://reader:hunter22@127.0.0.1:1/${name}`;

/** Makes two users and two sources, replaces a secret of each kind, and deletes one of each. */
async function killSecrets() {
  const before = new Set(vault().map(({ key }) => key));
  const [stays, leaves] = [await newUser(admin), await newUser(admin)];
  const add = (name) => admin.ok('POST', '/admin/data-sources', { name, url: urlOf(name) });
  const [moved, removed] = [await add('moved'), await add('removed')];
  const dead = vault().filter(({ key }) => !before.has(key));

  await admin.ok('PUT', `/admin/users/${stays.user.id}`, { password: 'replacement' });
  await admin.ok('DELETE', `/admin/users/${leaves.user.id}`);
  await admin.ok('PUT', `/admin/data-sources/${moved.id}`, { url: urlOf('elsewhere') });
  expect(await admin.ok('DELETE', `/admin/data-sources/${removed.id}`)).toEqual(removed);
  expect(dead).toHaveLength(4);

  async function expectLiveOnesWork() {
    await signIn(server.url, stays.user.username, 'replacement');
    const { dataSources } = await admin.list('/admin/data-sources');
    expect(dataSources.find(({ id }) => id === moved.id).url).toMatch(/elsewhere$/);
  }
  return { dead, expectLiveOnesWork };
}

test('a replaced or deleted secret has left the files when the answer comes', async () => {
  const { dead, expectLiveOnesWork } = await killSecrets();
  expect(inFiles(dead)).toEqual([]);
  expect(inFiles(vault())).toHaveLength(3);
  await expectLiveOnesWork();
});

test('those that a crash or an earlier version left are in no backup, and go at the start', async () => {
  const { dead, expectLiveOnesWork } = await killSecrets();
  const live = vault();
  await server.halt();
  inState((db) => {
    const insert = db.prepare(`REPLACE INTO entries VALUES ('vault', @key, @value, 9e15, NULL)`);
    for (const row of dead) insert.run(row);
  });
  const archive = newPath();
  expect(await almanac(['backup', archive], server.env)).toMatchObject({ code: 0 });
  expect(await keysIn(archive)).toEqual(live.map(({ key }) => key));

  await server.resume();
  await expect.poll(server.output).toContain('Erased 4 dead secrets');
  expect([vault(), inFiles(dead)]).toEqual([live, []]);
  expect(await almanac(['rebuild'], server.env)).toMatchObject({ code: 0 });
  await expectLiveOnesWork();
});

test('a request can be repeated after the password that it set is gone', async () => {
  const fields = userFields();
  const create = () => admin.post('/admin/users', fields, { 'idempotency-key': fields.username });
  const { id } = (await create()).body;
  await admin.ok('PUT', `/admin/users/${id}`, { password: 'replacement' });
  expect(await create()).toMatchObject({ status: 201, body: { id } });
  await signIn(server.url, fields.username, 'replacement');
});

test('simultaneous changes and backups lose no live password', async () => {
  const { user } = await newUser(admin);
  const change = (n: number) =>
    admin.ok('PUT', `/admin/users/${user.id}`, { password: `password-${n}` });
  const [backup, ...changes] = await Promise.all([
    admin.ok('POST', '/admin/backup'),
    ...[0, 1, 2, 3, 4, 5].map(change),
  ]);
  const last = changes.findIndex(({ version }) => version === 7);
  await signIn(server.url, user.username, `password-${last}`);

  const archive = newPath();
  writeFileSync(archive, (await admin.get(backup.downloadUrl)).bytes);
  const events = linesOf(await entriesOf(archive), 'events/').map((line) => JSON.parse(line));
  const { credentialId } = events
    .map(({ data }) => JSON.parse(data))
    .findLast((data) => data.userId === user.id && data.credentialId);
  expect(await keysIn(archive)).toContain(credentialId);
});

test('a restore leaves out the dead secrets of a released backup', async () => {
  const archive = fileURLToPath(new URL('../fixtures/backup-format-1.tar.gz', import.meta.url));
  const env = { SECRET_KEY: 'the-key-of-the-format-1-fixture-backup', DATA_DIR: newPath('data') };
  expect(await almanac(['restore', archive], env)).toMatchObject({ code: 0 });
  const kinds = vault(env.DATA_DIR).map(({ value }) => JSON.parse(value).kind);
  expect(kinds.sort()).toEqual(['password', 'password', 'secret']);
  expect((await keysIn(archive)).length).toBeGreaterThan(kinds.length);
});
