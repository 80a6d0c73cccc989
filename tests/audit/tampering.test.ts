import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { openEventStoreLog } from '../../adapters/event-log/eventstore.ts';
import { openSqliteEventLog } from '../../adapters/event-log/sqlite.ts';
import { openSqliteReadStore } from '../../adapters/read-store/sqlite.ts';
import { openSqliteStateStore } from '../../adapters/state-store/sqlite.ts';
import { systemClock } from '../../core/clock/clock.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { createJournal } from '../../core/journal/journal.ts';
import { deriveKeys } from '../../core/keys.ts';
import { digestOfLog } from '../../core/seals/inherited.ts';
import { problemMessages as says } from '../../core/seals/problems.ts';
import { sealLog } from '../../core/seals/seal.ts';
import { verifyLog } from '../../core/seals/verify.ts';
import { feed, recallFrom } from '../../projections/audit/feed.ts';
import { readModels } from '../../projections/engine/read-models.ts';
import { rebuild } from '../../projections/engine/rebuild.ts';
import { temporaryFolder } from '../harness/server.ts';
import { startStandIn } from '../stack/eventstore.ts';

async function sqliteLog() {
  const file = join(temporaryFolder(), 'events.sqlite');
  return { log: openSqliteEventLog(file), file, stored: 'TEXT', stop: async () => {} };
}

async function standInLog() {
  const { url, file, stop } = await startStandIn();
  return { log: openEventStoreLog(url), file, stored: 'BLOB', stop };
}

const at = (stream: string, revision: number) => `stream = '${stream}' AND revision = ${revision}`;
const problem = (stream: string, revision: number, message: string) => ({
  stream,
  revision,
  message: expect.stringContaining(message),
});

describe.each([
  ['the SQLite log', sqliteLog],
  ['the EventStoreDB stand-in', standInLog],
])('tampering with %s', (_, openLog) => {
  const folder = temporaryFolder();
  let store: Awaited<ReturnType<typeof openLog>>;
  let db: Sqlite.Database;
  let core: any;
  let kept: string;

  const recall = () => recallFrom(readModels(core, [feed]));
  const seal = () => sealLog(core, { recall: recall(), cause: causedBy() });
  const verify = (digest?: string) => verifyLog(core, { recall: recall(), digest });
  const problems = async (digest?: string) => (await verify(digest)).problems;
  const project = () => rebuild(core, { projections: [feed], installationId: 'test' });
  const signIn = (stream: string, username = 'ann') =>
    core.journal.record(
      stream,
      [{ type: 'UserSignedIn', data: { userId: 'USR0001', username } }],
      causedBy(),
    );
  const remove = (where: string) => db.exec(`DELETE FROM events WHERE ${where}`);
  const replace = (column: string, from: string, to: string, where: string) =>
    db
      .prepare(
        `UPDATE events SET ${column} = CAST(replace(CAST(${column} AS TEXT), ?, ?) AS ${store.stored}) WHERE ${where}`,
      )
      .run(from, to);

  function useKey(secret: string): void {
    const keys = deriveKeys(secret);
    Object.assign(core, { keys, journal: createJournal(core.log, keys) });
  }

  /** As someone would leave them who can write every store. */
  async function emptyOtherStores(): Promise<void> {
    await Promise.all([core.reads?.close(), core.state?.close()]);
    core.reads = openSqliteReadStore(join(folder, randomUUID()));
    core.state = openSqliteStateStore(join(folder, randomUUID()));
  }

  function copy(where: string, changes: string): void {
    db.exec(`CREATE TEMP TABLE forged AS SELECT * FROM events WHERE ${where};
      UPDATE forged SET id = '${randomUUID()}', position = (SELECT max(position) + 1 FROM events), ${changes};
      INSERT INTO events SELECT * FROM forged; DROP TABLE forged`);
  }

  function swap(column: string, first: string, second: string): void {
    const [a, b] = [first, second].map(
      (where) =>
        db.prepare(`SELECT id, ${column} AS value FROM events WHERE ${where}`).get() as any,
    );
    const set = db.prepare(`UPDATE events SET ${column} = ? WHERE id = ?`);
    set.run(-1, a.id);
    set.run(a.value, b.id);
    set.run(b.value, a.id);
  }

  async function restoreUnderNewKey(): Promise<void> {
    useKey('the new key');
    const data = {
      backupId: 'b',
      takenAt: 'then',
      newKey: true,
      inherited: await digestOfLog(core.log),
    };
    await core.journal.record('installation', [{ type: 'BackupRestored', data }], causedBy());
  }

  beforeAll(async () => {
    store = await openLog();
    db = new Sqlite(store.file);
    core = { clock: systemClock, log: store.log, logger: pino({ enabled: false }) };
  });

  // Two seals: the first covers a and b up to revision 1, and the second up to revision 3.
  beforeEach(async () => {
    useKey('the first key');
    await emptyOtherStores();
    const data = { installationId: 'test', format: 1 };
    await core.journal.record('installation', [{ type: 'InstallationCreated', data }], causedBy());
    for (let round = 0; round < 2; round++) {
      for (const stream of ['a', 'b', 'a', 'b']) await signIn(stream);
      kept = (await seal()).digest;
    }
  });
  afterEach(() => void remove("stream NOT LIKE '$%'"));
  afterAll(async () => {
    db.close();
    await Promise.all([core.log.close(), core.reads.close(), core.state.close()]);
    await store.stop();
  });

  it('finds nothing in an untouched log, and seals only what is new', async () => {
    await project();
    expect(await seal()).toMatchObject({ number: 2, events: 11, digest: kept });
    expect(await verify(kept)).toMatchObject({
      intact: true,
      events: 13,
      problems: [],
      seal: { number: 2 },
    });
  });

  it.each([
    ['data', 'ann', 'bob'],
    ['data', '{', 'no JSON'],
    ['metadata', 'system', 'USR0002'],
    ['metadata', '{', 'no JSON'],
  ])('finds an edit of the %s from %s to %s', async (column, from, to) => {
    replace(column, from, to, at('a', 3));
    await seal();
    expect(await problems()).toEqual([problem('a', 3, says.altered)]);
  });

  it('finds a type that nothing knows', async () => {
    db.exec(`UPDATE events SET type = 'Unheard' WHERE ${at('a', 1)}`);
    expect(await problems()).toEqual([problem('a', 1, says.altered)]);
  });

  it('finds a removed event, also when the later ones are renumbered', async () => {
    remove(at('a', 1));
    expect(await problems()).toEqual([problem('a', 1, says.cutOff(1))]);
    db.exec(
      `UPDATE events SET revision = 1 WHERE ${at('a', 2)}; UPDATE events SET revision = 2 WHERE ${at('a', 3)}`,
    );
    expect((await problems())[0]).toMatchObject({ stream: 'a', revision: 1 });
    remove(at('b', 2));
    expect(await problems()).toContainEqual(problem('b', 2, says.gap(2)));
  });

  it.each(['position', 'revision'])('finds two events that swapped their %s', async (column) => {
    swap(column, at('a', 2), at('a', 3));
    expect((await problems())[0]).toMatchObject({ stream: 'a', revision: 2 });
  });

  it('finds an inserted event, which a seal does not vouch for', async () => {
    copy(at('a', 3), 'revision = 4');
    copy(at('a', 0), "stream = 'c'");
    expect((await seal()).digest).toBe(kept);
    expect(await problems()).toEqual([
      problem('a', 4, says.altered),
      problem('c', 0, says.altered),
    ]);
  });

  it('finds a removed stream', async () => {
    await emptyOtherStores();
    remove("stream = 'a'");
    expect(await problems()).toEqual([problem('a', 0, says.streamRemoved)]);
  });

  it("finds a stream's cut-off end, also once it has grown back and been sealed", async () => {
    await emptyOtherStores();
    remove(at('b', 3));
    expect(await problems()).toEqual([problem('b', 3, says.cutOff(3))]);
    await signIn('b', 'bob');
    expect((await seal()).number).toBe(3);
    expect(await problems()).toEqual([problem('b', 3, says.cutOff(3))]);
  });

  it('finds an unsealed event that the read models saw, and the next seal records the loss', async () => {
    for (const stream of ['c', 'b', 'a']) await signIn(stream);
    await project();
    remove(`stream = 'c' OR ${at('a', 4)}`);
    const lost = [problem('c', 0, says.lost), problem('a', 4, says.lost)];
    expect(await problems()).toEqual(lost);
    await seal();
    await emptyOtherStores();
    expect(await problems()).toEqual(lost);
  });

  it.each([
    ['a cut-off log', `position > (SELECT position FROM events WHERE ${at('seals', 1)})`, 2],
    ['removed seals', "stream = 'seals'", 0],
  ])('finds %s by the state store, or else by a kept digest', async (_, where, revision) => {
    remove(where);
    expect(await problems()).toEqual([problem('seals', 3, says.lostSeal(2))]);
    await emptyOtherStores();
    expect(await problems()).toEqual([]);
    expect(await problems(kept)).toEqual([problem('seals', revision, says.unknownDigest)]);
  });

  it('still finds a lost seal after sealing again', async () => {
    remove("stream = 'seals' AND revision > 1");
    expect((await seal()).number).toBe(2);
    expect(await problems()).toEqual([problem('seals', 3, says.lostSeal(2))]);
  });

  it('finds an edited seal, and seals the whole log again', async () => {
    replace('data', '"events":11', '"events":1', at('seals', 3));
    expect(await seal()).toMatchObject({ number: 3, events: 13 });
    expect(await problems()).toEqual([problem('seals', 3, says.altered)]);
  });

  it('does not take another key id, or a forged restore, for a lost key', async () => {
    replace('metadata', core.keys.id, '000000000000', at('a', 1));
    await restoreUnderNewKey();
    useKey('the first key');
    expect(await verify()).toMatchObject({
      unverifiable: 0,
      problems: [problem('a', 1, says.otherKey), problem('installation', 1, says.otherKey)],
    });
  });

  it('counts the history before a new key as unverifiable, and finds a later change to it', async () => {
    await restoreUnderNewKey();
    await signIn('a');
    expect((await seal()).number).toBe(3);
    expect(await verify(kept)).toMatchObject({ intact: true, unverifiable: 13 });
    replace('metadata', core.keys.id, '000000000000', at('a', 4));
    replace('data', 'ann', 'bob', at('b', 1));
    expect(await problems()).toEqual([
      problem('a', 4, says.otherKey),
      problem('installation', 1, says.inherited),
    ]);
  });

  it('finds nothing while others append, project and seal', async () => {
    const other = { ...core, journal: createJournal(core.log, core.keys) };
    const often = async (work: () => Promise<unknown>) => {
      for (let turn = 0; turn < 8; turn++) await work();
    };
    await Promise.all([
      often(() => signIn('a')),
      often(() => signIn(randomUUID())),
      often(project),
      often(seal),
      often(() => sealLog(other, { recall: recall(), cause: causedBy() })),
      often(async () => expect(await problems(kept)).toEqual([])),
    ]);
    expect(await problems()).toEqual([]);
  });

  // Chunking does not depend on the store, and the stand-in is slow to fill.
  if (openLog !== sqliteLog) return;
  it('seals many streams in chunks', async () => {
    for (let round = 0; round < 21; round++) {
      await Promise.all(Array.from({ length: 100 }, (_, index) => signIn(`s${round}-${index}`)));
    }
    await seal();
    const types = (await core.log.readStream('seals', { from: 4 })).map(({ type }) => type);
    expect(types).toEqual(['StreamsSealed', 'StreamsSealed', 'SealCompleted']);
    remove("stream = 's20-99'");
    expect(await problems()).toEqual([problem('s20-99', 0, says.streamRemoved)]);
  });
});
