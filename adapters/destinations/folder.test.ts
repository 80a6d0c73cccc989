import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { failureOf, fileOf, messageOf, send } from './fixtures.suite.ts';
import { unfinishedName } from './leftovers.ts';
import type { FolderConfig } from './port.ts';
import { placeOnDisk, storageSuite } from './storage.suite.ts';
import { probeDestination } from './transports.ts';

/** An export folder, and one beside it whose name starts the same. */
function folders(): { root: string; outside: string; at(path: string): FolderConfig } {
  const top = fs.mkdtempSync(join(tmpdir(), 'almanac-folder-'));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const [root, outside] = [join(top, 'export'), join(top, 'export-not')];
  fs.mkdirSync(root);
  fs.mkdirSync(outside);
  return { root, outside, at: (path) => ({ type: 'folder', root, path }) };
}

const report = () => messageOf([fileOf('a.csv', 'new')]);

storageSuite(async () => {
  const { root, at } = folders();
  fs.rmdirSync(root);
  return placeOnDisk(at('finance/month end'), join(root, 'finance/month end'));
});

it('writes and makes nothing outside the root, by a path or through a link', async () => {
  const { root, outside, at } = folders();
  fs.symlinkSync(outside, join(root, 'link'));
  for (const path of ['../export-not', outside, 'a/../../export-not', 'link', 'link/new']) {
    expect(await failureOf(send(at(path), report()))).toMatchObject({
      message: expect.stringContaining('EXPORT_DIR'),
      temporary: false,
    });
    expect((await failureOf(probeDestination(at(path)))).message).toContain('EXPORT_DIR');
  }
  fs.symlinkSync(join(outside, 'missing'), join(root, 'dangling'));
  await failureOf(send(at('dangling/new'), report()));
  expect(fs.readdirSync(outside)).toEqual([]);
});

it("replaces a link that has the file's name, and leaves its target alone", async () => {
  const { root, outside, at } = folders();
  fs.writeFileSync(join(outside, 'target'), 'old');
  fs.symlinkSync(join(outside, 'target'), join(root, 'a.csv'));
  await send(at(''), report());
  expect(fs.readFileSync(join(outside, 'target'), 'utf8')).toBe('old');
  expect(fs.readFileSync(join(root, 'a.csv'), 'utf8')).toBe('new');
});

it('follows a root that is a link, a link that stays inside, and an absolute path', async () => {
  const { root, outside } = folders();
  const linkedRoot = join(outside, 'root');
  fs.symlinkSync(root, linkedRoot);
  fs.mkdirSync(join(root, '2026'));
  fs.symlinkSync('2026', join(root, 'current'));
  await send({ type: 'folder', root: linkedRoot, path: join(linkedRoot, 'current') }, report());
  expect(fs.readdirSync(join(root, '2026'))).toEqual(['a.csv']);
});

it("removes a message's own leftovers and abandoned ones, and nothing else", async () => {
  const { root, at } = folders();
  const message = report();
  const [own, abandoned, busy] = [message.id, 'other', 'other'].map(unfinishedName);
  for (const name of [own, abandoned, busy, '.theirs.tmp']) fs.writeFileSync(join(root, name), '');
  for (const name of [abandoned, '.theirs.tmp']) fs.utimesSync(join(root, name), 1000, 1000);
  await send(at(''), message);
  expect(fs.readdirSync(root).sort()).toEqual([busy, '.theirs.tmp', 'a.csv']);
});

it('says for good that a file or a folder is in the way', async () => {
  const { root, at } = folders();
  fs.writeFileSync(join(root, 'file'), '');
  fs.mkdirSync(join(root, 'a.csv'));
  const isFile = { message: "A part of the folder's path is a file", temporary: false };
  expect(await failureOf(send(at('file'), report()))).toMatchObject(isFile);
  expect(await failureOf(probeDestination(at('file')))).toMatchObject(isFile);
  expect(await failureOf(send(at(''), report()))).toMatchObject({
    message: "A folder has the file's name",
    temporary: false,
  });
  expect(fs.readdirSync(root).sort()).toEqual(['a.csv', 'file']);
});

it('makes no folder in a probe', async () => {
  const { root, at } = folders();
  await probeDestination(at('new/folder'));
  expect(fs.readdirSync(root)).toEqual([]);
});
