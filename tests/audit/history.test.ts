import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Client } from '../harness/client.ts';
import { almanac } from '../harness/process.ts';
import { type Env, type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { emptyServices } from '../harness/services.ts';
import { describeWith } from '../stack/skip.ts';
import { playHistory } from './random-history.ts';
import { accountLine, auditLine, type Sighting } from './sightings.ts';

const ALL = { range: [0, 999] };

async function succeed(args: string[], env: Env): Promise<void> {
  expect(await almanac(args, env)).toMatchObject({ code: 0 });
}

async function allChanges(admin: Client): Promise<any[]> {
  const query = { ...ALL, sort: ['at', 'ASC'] };
  const { changes, total } = await admin.list('/audit/access-changes', query);
  expect(changes).toHaveLength(total);
  return changes;
}

async function expectAuditToAgree(admin: Client, sightings: Sighting[]): Promise<void> {
  const keyOf = (row) => `${row.address ?? row.userId} ${row.resourceId}`;
  const changes = await allChanges(admin);
  for (const { at, allowed, accounts } of sightings) {
    const [{ access, total }, { users, total: headcount }] = await Promise.all([
      admin.list('/audit/access', { ...ALL, at }),
      admin.list('/audit/users', { at }),
    ]);
    expect(access.map(auditLine).sort(), at).toEqual(allowed);
    expect(total).toBe(allowed.length);
    expect(users.map(accountLine).sort(), at).toEqual(accounts);
    expect(headcount).toBe(accounts.length);

    const latest = new Map(
      changes.filter((change) => change.at <= at).map((change) => [keyOf(change), change]),
    );
    const held = [...latest].filter(([, change]) => change.after);
    expect(
      new Map(held.map(([key, last]) => [key, [last.after, last.runOnlyAfter, last.ownRowsAfter]])),
      at,
    ).toEqual(
      new Map(access.map((row) => [keyOf(row), [row.accessLevel, row.runOnly, row.ownRows]])),
    );
  }
}

const isAuthor = ({ asAuthor }) => asAuthor;
const causedBy =
  (type: string, words = '') =>
  ({ event }) =>
    event.type === type && event.summary.includes(words);
const ofMemberBy = (type: string) => (change) =>
  change.via === 'recipient' && !change.isListed && change.event.type === type;

const CASES = {
  'through a group, on a folder': (change) => change.groupName && change.folderName,
  'run-only': (change) => change.runOnlyAfter,
  'no longer run-only': (change) =>
    change.runOnlyBefore && change.after === 'execute' && !change.runOnlyAfter,
  'an author': (change) => change.paths.some(isAuthor),
  "an author's report on another source": causedBy('ReportUpdated', 'data source'),
  "the expiry of a group's grant": (change) =>
    change.at !== change.event.at && change.pathsBefore[0].groupId,
  'other own rows': ({ ownRowsBefore: before, ownRowsAfter: after }) =>
    before && after && before[0].values.join() !== after[0].values.join(),
  joining: causedBy('GroupJoined'),
  leaving: causedBy('GroupLeft'),
  'a deleted group': causedBy('GroupDeleted'),
  'mail to a group': ofMemberBy('ReportUpdated'),
  'mail by joining': ofMemberBy('GroupJoined'),
  'no mail after leaving': ofMemberBy('GroupLeft'),
  'no mail to an inactive member': ofMemberBy('UserDeactivated'),
  'no mail to a deleted group': ofMemberBy('GroupDeleted'),
  'a moved folder': causedBy('ItemMoved', 'moved the folder'),
  'a move out of a folder': (change) => causedBy('ItemMoved')(change) && change.change === 'lost',
};

const embedded = async () => ({ env: {}, stop: async () => {} });

for (const [where, describeIt, stores, seed, rounds] of [
  ['the embedded stores', describe, embedded, 11, 2],
  ['the services', await describeWith('mongodb'), emptyServices, 12, 1],
] as const) {
  describeIt(`the audit of a random history on ${where}`, () => {
    const cleanups: (() => unknown)[] = [];
    let server: Server;
    let sightings: Sighting[];

    beforeAll(async () => {
      const { env, stop } = await stores();
      server = await startServer({ env });
      cleanups.push(server.stop, stop);
      sightings = await playHistory(server, seed, rounds);
    });
    afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

    it('is of a history in which each way of gaining and losing access came about', async () => {
      expect(new Set(sightings.map(({ allowed }) => allowed.join())).size).toBeGreaterThan(
        sightings.length / 3,
      );
      const changes = await allChanges(await server.admin());
      const missing = Object.entries(CASES).filter(([, isCase]) => !changes.some(isCase));
      expect(missing.map(([name]) => name)).toEqual([]);
    });

    it('equals what the live API allowed at every instant', async () => {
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
      restored.clock.advanceTo(server.clock.in(0));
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
