import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Service } from '../../tests/stack/service.ts';
import { digestOf, failureOf, fileOf, largeFile, messageOf, send } from './fixtures.suite.ts';
import type { DestinationConfig } from './port.ts';
import { connect, probeDestination, testDestination } from './transports.ts';

/** A folder that does not exist yet, and a way to read it that is not Almanac's. */
export interface Place {
  config: DestinationConfig;
  /** The names that a watcher would take, sorted. */
  names(): Promise<string[]>;
  read(name: string): Promise<Buffer>;
  /** What is being written, or was left by a cut attempt. */
  unfinished(): Promise<string[]>;
}

const AWKWARD_NAMES = [
  'a b+c&d=e;f.csv',
  '100% #1?.csv',
  "O'Neil (west) *!.csv",
  '%2e%2e',
  '..a.csv',
  '-rf <b>"$HOME" ~.csv',
  'Größe 東京 🧾.csv',
];

export function storageSuite(newPlace: () => Promise<Place>): void {
  it('makes the folder, writes small, empty and large files, and overwrites on a repeat', async () => {
    const { config, names, read, unfinished } = await newPlace();
    const large = largeFile('large.csv');
    await send(config, messageOf([fileOf('a.csv', 'the first'), fileOf('empty.csv', ''), large]));
    await send(config, messageOf([fileOf('a.csv', 'second')]));

    expect(await names()).toEqual(['a.csv', 'empty.csv', 'large.csv']);
    expect(`${await read('a.csv')}|${await read('empty.csv')}`).toBe('second|');
    expect(digestOf(await read('large.csv'))).toBe(large.digest);
    expect(await unfinished()).toEqual([]);
  });

  it('keeps awkward names as they are, over one connection', async () => {
    const { config, names, read } = await newPlace();
    const connection = connect(config);
    for (const name of AWKWARD_NAMES) {
      await connection.send(messageOf([fileOf(name, name)]), new AbortController().signal);
    }
    await connection.close();
    expect(await names()).toEqual(AWKWARD_NAMES.toSorted());
    for (const name of AWKWARD_NAMES) expect(String(await read(name))).toBe(name);
  });

  it('refuses a name that is a path, before it writes any file of the message', async () => {
    const { config, names } = await newPlace();
    const paths = ['../a', 'a/b', '..\\a', '..', '.', '', '.. ', 'a\0', 'a\nb', '\ud800'];
    for (const name of [...paths, 'é'.repeat(128)]) {
      const files = [fileOf('good.csv', 'x'), fileOf(name, 'x')];
      expect(await failureOf(send(config, messageOf(files)))).toMatchObject({
        message: expect.stringContaining("A file's name"),
        temporary: false,
      });
    }
    expect(await names()).toEqual([]);
  });

  it("does not let one key overwrite another's file", async () => {
    const { config, read } = await newPlace();
    const connection = connect(config);
    const { signal } = new AbortController();
    await connection.send(messageOf([fileOf('a.csv', 'west')]), signal);
    const failure = await failureOf(connection.send(messageOf([fileOf('a.csv', 'east')]), signal));
    await connection.close();
    expect(failure).toMatchObject({ temporary: false, detail: 'a.csv' });
    expect(String(await read('a.csv'))).toBe('west');
  });

  it('keeps the old file, and leaves nothing, when making the new one fails or is stopped', async () => {
    const { config, names, read, unfinished } = await newPlace();
    await send(config, messageOf([fileOf('a.csv', 'old')]));

    const broken = Object.assign(new Error('The rows are gone'), { code: 'ENOSPC' });
    const failing = largeFile('a.csv', () => Promise.reject(broken));
    await expect(send(config, messageOf([failing]))).rejects.toBe(broken);

    const stop = new AbortController();
    const endless = largeFile('a.csv', () => new Promise(() => stop.abort()));
    expect(await failureOf(send(config, messageOf([endless]), stop))).toMatchObject({
      message: 'The transfer was stopped',
      temporary: true,
    });
    expect([await names(), await unfinished()]).toEqual([['a.csv'], []]);
    expect(String(await read('a.csv'))).toBe('old');
  });

  it('shows only whole files while two mailers write one name', async () => {
    const { config, names, read, unfinished } = await newPlace();
    const other = fileOf('a.csv', 'the other');
    const slow = largeFile('a.csv', async () => {
      expect([await names(), (await unfinished()).length]).toEqual([[], 1]);
      await send(config, messageOf([other]));
      expect(String(await read('a.csv'))).toBe('the other');
    });
    await send(config, messageOf([slow]));
    expect(digestOf(await read('a.csv'))).toBe(slow.digest);
  });

  it('lets a later attempt win over a stalled one that wakes', async () => {
    const { config, read, unfinished } = await newPlace();
    const later = largeFile('a.csv');
    const stalled = largeFile('a.csv', () => send(config, messageOf([later], { id: 'same' })));
    const failure = await failureOf(send(config, messageOf([stalled], { id: 'same' })));
    expect(failure.temporary).toBe(true);
    expect(digestOf(await read('a.csv'))).toBe(later.digest);
    expect(await unfinished()).toEqual([]);
  });

  it('leaves nothing after a probe and a test', async () => {
    const { config, names, unfinished } = await newPlace();
    await probeDestination(config);
    expect(await testDestination(config)).toBe('A test file was written and removed.');
    expect([await names(), await unfinished()]).toEqual([[], []]);
  });
}

export function serverSuite(newPlace: () => Promise<Place>, server: () => Service): void {
  it('delivers whole after the server was killed twice in mid-transfer', async () => {
    const { config, names, read, unfinished } = await newPlace();
    await send(config, messageOf([fileOf('a.csv', 'old')]));
    for (let cuts = 0; cuts < 2; cuts++) {
      const cut = messageOf([largeFile('a.csv', server().halt)], { id: 'same' });
      expect((await failureOf(send(config, cut))).temporary).toBe(true);
      expect(await failureOf(probeDestination(config))).toMatchObject({
        message: 'The server refused the connection',
        temporary: true,
      });
      await server().resume();
      expect([await names(), String(await read('a.csv'))]).toEqual([['a.csv'], 'old']);
    }

    const whole = largeFile('a.csv');
    await send(config, messageOf([whole], { id: 'same' }));
    expect(digestOf(await read('a.csv'))).toBe(whole.digest);
    expect(await unfinished()).toEqual([]);
  });

  it('gives up on a server that freezes in mid-transfer', async ({ onTestFinished }) => {
    const { config } = await newPlace();
    onTestFinished(server().thaw);
    const message = messageOf([largeFile('a.csv', server().freeze)]);
    expect(await failureOf(send(config, message, { patienceMs: 2000 }))).toMatchObject({
      message: 'The destination did not answer within 2 s',
      temporary: true,
    });
  });
}

/** A place that can be read from this machine's disk. */
export function placeOnDisk(config: DestinationConfig, folder: string): Place {
  const all = async (): Promise<string[]> => (await readdir(folder).catch(() => [])).sort();
  const isHidden = (name: string): boolean => name.startsWith('.') && name.endsWith('.tmp');
  return {
    config,
    names: async () => (await all()).filter((name) => !isHidden(name)),
    unfinished: async () => (await all()).filter(isHidden),
    read: (name) => readFile(join(folder, name)),
  };
}
