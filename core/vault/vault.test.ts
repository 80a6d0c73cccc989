import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { all } from '../../adapters/common.suite.ts';
import { eventSchemas } from '../../contracts/events.ts';
import { dataSourceDecider, dataSourceStream } from '../../domain/data-sources.ts';
import { userDecider } from '../../domain/users.ts';
import { entriesOf, linesOf, newPath } from '../../tests/harness/archives.ts';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { passwordRecord, storePassword } from '../auth/passwords.ts';
import { executeWithPassword } from '../auth/set-password.ts';
import { takeBackup } from '../backups/commands.ts';
import type { Core } from '../core.ts';
import { storedUrls, urlsRecord } from '../data-sources/warehouses.ts';
import { openInstallation } from '../installation.ts';
import { causedBy } from '../journal/cause.ts';
import { ensureFirstAdmin } from '../users/first-admin.ts';
import { deposit, VAULT, withDeposit } from './records.ts';
import { SECRET_CHANGES } from './references.ts';
import { ORPHAN_MS, vaultSweeper } from './sweep.ts';

const ADMIN = 'USR0001';

afterEach(() => void vi.useRealTimers());

async function setUp() {
  const core = await embeddedCore();
  await openInstallation(core);
  await ensureFirstAdmin(core, { username: 'admin', email: 'a@example.com', password: 'first' });
  vi.useFakeTimers({ toFake: ['performance'] });
  // As with read models that know nothing yet.
  const sweep = vaultSweeper(core, async () => new Set());
  return { core, sweep, first: await credentialOf(core) };
}

const stored = async ({ state }: Core) => (await all(state.entries(VAULT))).map(({ key }) => key);
const credentialOf = async ({ access }: Core) =>
  (await access.current()).accounts.get(ADMIN)!.credentialId!;
const setting = (credentialId) =>
  ({ type: 'UpdateUser', userId: ADMIN, password: { credentialId, via: 'self' } }) as const;

/** Does `meanwhile` once the log's end is fixed, and gives the ids in the archive's vault. */
async function backUp(core: Core, meanwhile: () => Promise<unknown>): Promise<string[]> {
  const file = newPath();
  async function keep(archive) {
    await meanwhile();
    await writeFile(file, archive);
    return { fileId: null, bytes: 0, sha256: '' };
  }
  await takeBackup(core, keep, causedBy());
  return linesOf(await entriesOf(file), 'vault/').map((line) => JSON.parse(line).key);
}

test('every event that names a secret is known to the sweep', () => {
  const naming = Object.entries(eventSchemas).filter(([, schema]) =>
    /(credential|secret)Id"/i.test(
      JSON.stringify(z.toJSONSchema(schema, { unrepresentable: 'any' })),
    ),
  );
  expect(naming.length).toBeGreaterThan(0);
  expect(naming.map(([type]) => type).filter((type) => !(type in SECRET_CHANGES))).toEqual([]);
});

test('a password that is replaced during a backup is in it, and is erased afterwards', async () => {
  const { core, sweep, first } = await setUp();
  const archived = await backUp(core, async () => {
    await executeWithPassword(core, { password: 'second', commandFor: setting }, causedBy());
    expect(await sweep()).toBe(0);
  });
  expect(archived).toEqual([first]);
  expect(await sweep()).toBe(1);
  expect(await stored(core)).toEqual([await credentialOf(core)]);
});

test('a backup that lost its turn, and with it a secret, fails', async () => {
  const { core, first } = await setUp();
  const backup = backUp(core, async () => {
    await executeWithPassword(core, { password: 'second', commandFor: setting }, causedBy());
    await core.state.erase(VAULT, [first]);
  });
  await expect(backup).rejects.toThrow('interrupted');
});

test('a record that no event names is in no backup, and is erased after an hour', async () => {
  const { core, sweep, first } = await setUp();
  await storePassword(core.state, 'crashed');
  const slow = await storePassword(core.state, 'slow');
  expect(await backUp(core, async () => {})).toEqual([first]);
  expect(await sweep()).toBe(0);

  await core.access.execute(userDecider, setting(slow), causedBy());
  vi.advanceTimersByTime(ORPHAN_MS);
  expect(await sweep()).toBe(2);
  expect(await stored(core)).toEqual([slow]);
});

test('a command that stalled until its record was swept puts it back', async () => {
  const { core, sweep } = await setUp();
  let id;
  await withDeposit(core.state, async (deposit) => {
    id = await deposit(await passwordRecord('stalled'));
    await sweep();
    vi.advanceTimersByTime(ORPHAN_MS);
    expect(await sweep()).toBe(1);
    return core.access.execute(userDecider, setting(id), causedBy());
  });
  expect(await stored(core)).toContain(id);
});

test('a sweep puts back a record whose event came while it was erasing', async () => {
  const { core, sweep } = await setUp();
  const id = await storePassword(core.state, 'stalled');
  await sweep();
  vi.advanceTimersByTime(ORPHAN_MS);
  const { erase } = core.state;
  vi.spyOn(core.state, 'erase').mockImplementationOnce(async (...what) => {
    await core.access.execute(userDecider, setting(id), causedBy());
    await erase(...what);
  });
  await sweep();
  expect(await stored(core)).toContain(id);
});

test("a rename keeps a source's URL, and whoever read it before an edit gets the new one", async () => {
  const { core, sweep } = await setUp();
  const id = randomUUID();
  const execute = async (command) =>
    (await core.journal.execute(dataSourceStream(id), dataSourceDecider, command, causedBy()))
      .state!;
  const secretId = await deposit(core.state, urlsRecord(core.keys, { url: 'postgres://old' }));
  const definition = { name: 'Sales', dialect: 'postgres', database: 'sales', secretId };
  const stale = await execute({ type: 'Add', id, definition });
  await execute({ type: 'Edit', changes: { name: 'Renamed' } });
  expect(await sweep()).toBe(0);

  const changes = {
    secretId: await deposit(core.state, urlsRecord(core.keys, { url: 'postgres://new' })),
  };
  await execute({ type: 'Edit', changes });
  expect(await sweep()).toBe(1);
  expect(await storedUrls(core, stale)).toEqual({ url: 'postgres://new' });
});
