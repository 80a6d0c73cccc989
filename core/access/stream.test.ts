import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { userDecider } from '../../domain/users.ts';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { causedBy } from '../journal/cause.ts';
import { EMPTY } from '../journal/envelope.ts';

const fields = (n) =>
  ({
    username: `u${n}`,
    email: `u${n}@example.com`,
    firstName: 'A',
    lastName: 'B',
    role: 'user',
    isAuditor: false,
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
