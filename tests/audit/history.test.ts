import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Client } from '../harness/client.ts';
import { almanac } from '../harness/process.ts';
import { type Env, type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { emptyServices } from '../harness/services.ts';
import { describeWith } from '../stack/skip.ts';
import { accessLine, accountLine, playHistory, type Sighting } from './random-history.ts';

const ALL = { range: [0, 999] };

async function succeed(args: string[], env: Env): Promise<void> {
  expect(await almanac(args, env)).toMatchObject({ code: 0 });
}

async function expectAuditToAgree(admin: Client, sightings: Sighting[]): Promise<void> {
  const keyOf = (row) => `${row.address ?? row.userId} ${row.resourceId}`;
  const { changes } = await admin.list('/audit/access-changes', { ...ALL, sort: ['at', 'ASC'] });
  for (const { at, allowed, accounts } of sightings) {
    const [{ access, total }, { users }] = await Promise.all([
      admin.list('/audit/access', { ...ALL, at }),
      admin.list('/audit/users', { at }),
    ]);
    const lines = access.map((row) =>
      accessLine(
        row.address ?? row.username,
        row.resourceType,
        row.resourceId,
        row.resourceName,
        row.accessLevel,
        row.resourceActive,
      ),
    );
    expect(lines.sort(), at).toEqual(allowed);
    expect(total).toBe(allowed.length);
    expect(users.map(accountLine).sort(), at).toEqual(accounts);

    const levels = new Map(
      changes.filter((change) => change.at <= at).map((change) => [keyOf(change), change.after]),
    );
    expect(new Map([...levels].filter(([, level]) => level)), at).toEqual(
      new Map(access.map((row) => [keyOf(row), row.accessLevel])),
    );
  }
}

const embedded = async () => ({ env: {}, stop: async () => {} });

for (const [where, describeIt, stores, seed, steps] of [
  ['the embedded stores', describe, embedded, 11, 50],
  ['the services', await describeWith('mongodb'), emptyServices, 12, 24],
] as const) {
  describeIt(`the audit of a random history on ${where}`, () => {
    const cleanups: (() => unknown)[] = [];
    let server: Server;
    let sightings: Sighting[];

    beforeAll(async () => {
      const { env, stop } = await stores();
      server = await startServer({ env });
      cleanups.push(server.stop, stop);
      sightings = await playHistory(await server.admin(), seed, steps);
    });
    afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

    it('equals what the live API allowed at every instant', async () => {
      expect(new Set(sightings.map(({ allowed }) => allowed.join())).size).toBeGreaterThan(
        steps / 3,
      );
      await expectAuditToAgree(await server.admin(), sightings);
    });

    it('does so after a rebuild', async () => {
      await succeed(['rebuild'], server.env);
      // A running server would answer from the history that it has in memory.
      await server.halt();
      await server.resume();
      await expectAuditToAgree(await server.admin(), sightings);
    });

    it('does so after a restore, where sealing carries on', async () => {
      const file = join(temporaryFolder(), 'backup.tar.gz');
      const kept = await (await server.admin()).ok('POST', '/audit/seals');
      await succeed(['backup', file], server.env);
      const env = { DATA_DIR: temporaryFolder(), SECRET_KEY: server.env.SECRET_KEY };
      await succeed(['restore', file], env);
      const restored = await startServer({ env });
      cleanups.push(restored.stop);
      const admin = await restored.admin();
      await expectAuditToAgree(admin, sightings);

      const seal = await admin.ok('POST', '/audit/seals');
      const verified = await admin.ok('POST', '/audit/verify', { digest: kept.digest });
      expect(verified).toMatchObject({ intact: true, unverifiable: 0, seal: kept });
      expect(seal.number).toBeGreaterThan(kept.number);
      // All but the seal's own two events.
      expect(seal.events).toBe(verified.events - 2);
    });
  });
}
