import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { accessFold } from '../../domain/access.ts';
import { folderDecider } from '../../domain/folders.ts';
import { grantDecider } from '../../domain/grants.ts';
import { groupDecider } from '../../domain/groups.ts';
import { userDecider } from '../../domain/users.ts';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { causedBy } from '../journal/cause.ts';
import { EMPTY } from '../journal/envelope.ts';
import { loadSnapshot, saveSnapshot } from './snapshot.ts';

const fields = (n) =>
  ({
    username: `u${n}`,
    email: `u${n}@example.com`,
    firstName: 'A',
    lastName: 'B',
    role: 'user',
    isAuditor: false,
    attributes: {},
  }) as const;
const create = (profile) =>
  ({ type: 'CreateUser', profile, isActive: true, credentialId: null, via: 'admin' }) as const;

it('gives each number once when two servers write at the same time', async () => {
  const one = await embeddedCore();
  const other = await embeddedCore(one.dataDir);
  await Promise.all(
    Array.from({ length: 12 }, (_, n) =>
      [one, other][n % 2].access.execute(userDecider, create(fields(n)), causedBy()),
    ),
  );
  expect([...(await other.access.current()).accounts.keys()].sort().at(-1)).toBe('USR0012');
  expect((await one.access.current()).accounts.size).toBe(12);
});

it('starts from a snapshot, but never from an altered one', async () => {
  const first = await embeddedCore();
  const events = Array.from({ length: 1100 }, (_, n) => ({
    type: 'UserCreated' as const,
    data: {
      ...fields(n),
      userId: `USR${n}`,
      isActive: true,
      credentialId: null,
      via: 'admin' as const,
    },
  }));
  await first.journal.append('access', EMPTY, events, causedBy());
  await first.access.current();
  await first.tasks.stop(30_000);

  async function restarted() {
    const core = await embeddedCore(first.dataDir);
    const read = vi.spyOn(core.log, 'readStream');
    const { accounts, activeAdmins } = await core.access.current();
    return {
      accounts: accounts.size,
      admins: activeAdmins.size,
      readFrom: Math.min(...read.mock.calls.map(([, range]) => range.from)),
    };
  }
  expect(await restarted()).toEqual({ accounts: 1100, admins: 0, readFrom: 1099 });

  const folder = join(first.dataDir, 'files', 'snapshots');
  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"role":"user"', '"role":"admin"'));
  expect(await restarted()).toEqual({ accounts: 1100, admins: 0, readFrom: 0 });
});

it('keeps groups, folders, their contents and grants in a snapshot', async () => {
  const first = await embeddedCore();
  const run = (decider, command) => first.access.execute(decider, command, causedBy());
  await run(userDecider, create({ ...fields(1), attributes: { region: ['West'] } }));
  const group = { groupId: 'g', name: 'Finance', attributes: { unit: ['7'] } };
  await run(groupDecider, { type: 'CreateGroup', ...group, memberIds: ['USR0001'] });
  await run(folderDecider, { type: 'CreateFolder', folderId: 'b', name: 'B', parentId: null });
  await run(folderDecider, { type: 'CreateFolder', folderId: 'a', name: 'A', parentId: 'b' });
  const items = [{ resourceType: 'auto_mail', resourceId: 'r', resourceName: 'R' }];
  await run(folderDecider, { type: 'MoveItems', folderId: 'a', items });
  await run(grantDecider, {
    type: 'GrantAccess',
    holders: [{ type: 'group', id: 'g', grantId: 'x', field: 'groupId' }],
    ...{ resourceType: 'folder', resourceId: 'b', resourceName: 'B', reason: null },
    ...{ accessLevel: 'execute', runOnly: true, expiresAt: null, at: '2025-01-01T00:00:00.000Z' },
  });
  const stream = first.journal.open('access', accessFold);
  const state = await stream.refresh();
  await saveSnapshot(first, stream.known);

  const restored = await loadSnapshot(first);
  expect(restored.tip).toEqual(stream.known.tip);
  expect(JSON.parse(JSON.stringify(restored.state))).toEqual(JSON.parse(JSON.stringify(state)));
});
