import { statSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { scratchPaths } from '../common.suite.ts';
import { openDatabase } from './database.ts';

const newPath = scratchPaths();
const first = { migrations: ['CREATE TABLE notes (text)'], synced: true };
const second = { ...first, migrations: [...first.migrations, 'ALTER TABLE notes ADD author'] };

test('a file is private, in WAL mode, and synced only when asked', async () => {
  const file = newPath();
  const [synced, quick] = [
    openDatabase(file, first),
    openDatabase(file, { ...first, synced: false }),
  ];
  expect(synced.sql('PRAGMA journal_mode').pluck().get()).toBe('wal');
  expect([synced, quick].map((db) => db.sql('PRAGMA synchronous').pluck().get())).toEqual([2, 1]);
  expect([file, `${file}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  await Promise.all([synced.close(), quick.close()]);
});

test('an older file is upgraded, and a newer one is refused', async () => {
  const file = newPath();
  const old = openDatabase(file, first);
  old.sql("INSERT INTO notes VALUES ('kept')").run();
  await old.close();
  const upgraded = openDatabase(file, second);
  expect(upgraded.sql('SELECT * FROM notes').all()).toEqual([{ text: 'kept', author: null }]);
  await upgraded.close();
  expect(() => openDatabase(file, first)).toThrow(/newer Almanac \(format 2; this one knows 1\)/);
});

test('another kind of file is named', () => {
  const file = newPath();
  writeFileSync(file, 'Region,Total\n'.repeat(100));
  expect(() => openDatabase(file, first)).toThrow(`${file} is not a SQLite database`);
});

test('no room is a 507 that loses nothing, and writes go on once there is room', async () => {
  const db = openDatabase(newPath(), first);
  const add = (text) => db.transaction(() => db.sql('INSERT INTO notes VALUES (?)').run(text));
  await add('answered');
  db.sql('PRAGMA max_page_count = 3').get();
  await expect(add('x'.repeat(50_000))).rejects.toMatchObject({
    status: 507,
    message: expect.stringContaining('disk is full'),
  });
  db.sql('PRAGMA max_page_count = 1000').get();
  await add('later');
  expect(db.sql('SELECT text FROM notes').pluck().all()).toEqual(['answered', 'later']);
  await db.close();
});

test("waits for another writer's lock without stopping the event loop", async () => {
  const file = newPath();
  const db = openDatabase(file, first);
  const other = new Sqlite(file).exec("BEGIN IMMEDIATE; INSERT INTO notes VALUES ('theirs')");
  const waiting = db.transaction(() => db.sql("INSERT INTO notes VALUES ('ours')").run());
  await new Promise(setImmediate);
  other.exec('COMMIT').close();
  await waiting;
  expect(db.sql('SELECT text FROM notes').pluck().all()).toEqual(['theirs', 'ours']);
  await db.close();
});
