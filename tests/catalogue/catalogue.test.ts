import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { MAX_FAVOURITES } from '../../contracts/favourites.ts';
import { newPath } from '../harness/archives.ts';
import { type Client, grant, newUser, signIn, USER_PASSWORD } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { almanac } from '../harness/process.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { emptyServices } from '../harness/services.ts';
import { describeWith } from '../stack/skip.ts';

const describeServices = await describeWith('mongodb');
const embedded = async () => ({ env: {}, stop: async () => {} });

const INSTANT = '/reports/instant';
const AUTO_MAIL = '/reports/auto-mail';

const namesOf = (records: { name: string }[]) => records.map(({ name }) => name);
const star = (client: Client, { id }) => client.ok('PUT', `/favourites/${id}`);

async function listed(client: Client, path: string, filter: object, more = {}) {
  const { reports, uploads, total } = await client.list(path, { filter, ...more });
  return { names: namesOf(reports ?? uploads), total };
}

async function names(client: Client, path: string, filter: object, more = {}) {
  return (await listed(client, path, filter, more)).names;
}

async function starsInAudit(admin: Client, { user }: Client): Promise<string[]> {
  const filter = { actorId: user.id, type: ['FavouriteAdded', 'FavouriteRemoved'] };
  const { events } = await admin.list('/audit/events', { filter });
  return events.map(({ summary }) => summary.replace(user.username, 'X'));
}

for (const [where, describeIt, stores] of [
  ['the embedded stores', describe, embedded],
  ['the services', describeServices, emptyServices],
] as const) {
  describeIt(`the catalogue on ${where}`, () => {
    let server: Server;
    let admin: Client;
    let stopStores: () => Promise<unknown>;

    const report = (name: string, more = {}) =>
      newReport(admin, 'SELECT 1 AS n', { name, ...more });
    const upload = (name: string, tableName: string, more = {}) =>
      admin.ok('POST', '/uploads', {
        name,
        tableName,
        columnMapping: { A: 'a' },
        createTable: true,
        ...more,
      });

    /** A user who may run whatever is put in the folder. */
    async function readerWithFolder() {
      const reader = await newUser(admin);
      const { id: folderId } = await admin.ok('POST', '/folders', { name: reader.user.username });
      const held = await grant(admin, reader, 'folder', folderId, 'execute', { runOnly: true });
      return { reader, folderId, held };
    }

    beforeAll(async () => {
      const { env, stop } = await stores();
      stopStores = stop;
      server = await startServer({ env });
      admin = await server.admin();
    });
    afterAll(async () => {
      await server?.stop();
      await stopStores?.();
    });

    it("keeps each person's own favourites of all three kinds, and records a repeat once", async () => {
      const { reader, folderId } = await readerWithFolder();
      const kinds = [
        [INSTANT, await report('Starred', { folderId })],
        [AUTO_MAIL, await newAutoMail(admin, { name: 'Mailed', folderId, isActive: false })],
        ['/uploads', await upload('Prices', 'prices')],
      ] as const;
      await report('Plain', { folderId });
      const { activity } = await admin.ok('GET', '/dashboard');

      for (const [path, { id, name, favourite }] of kinds) {
        expect(favourite).toBe(false);
        const answers = await Promise.all([star(reader, { id }), star(reader, { id })]);
        expect(answers).toMatchObject([
          { id, favourite: true },
          { id, favourite: true },
        ]);
        expect((await reader.ok('GET', `${path}/${id}`)).favourite).toBe(true);
        expect(await listed(reader, path, { favourite: true })).toEqual({
          names: [name],
          total: 1,
        });
        expect((await admin.ok('GET', `${path}/${id}`)).favourite).toBe(false);
        expect(await names(admin, path, { favourite: true })).toEqual([]);
      }
      expect((await reader.list(INSTANT)).reports).toMatchObject([
        { favourite: true },
        { favourite: false },
      ]);
      expect(await names(reader, INSTANT, { favourite: false })).toEqual(['Plain']);
      expect((await reader.ok('GET', '/dashboard')).favourites).toMatchObject([
        { name: 'Mailed', resourceType: 'auto_mail', isActive: false },
        { name: 'Prices', resourceType: 'master_upload' },
        { name: 'Starred', resourceType: 'instant_report' },
      ]);

      const path = `/favourites/${kinds[0][1].id}`;
      expect(await reader.ok('DELETE', path)).toMatchObject({ favourite: false });
      expect(await reader.ok('DELETE', path)).toMatchObject({ favourite: false });
      expect(await names(reader, INSTANT, { favourite: true })).toEqual([]);
      expect(await starsInAudit(admin, reader)).toEqual([
        'X removed the instant report "Starred" from their favourites',
        'X added the upload configuration "Prices" to their favourites',
        'X added the auto mail report "Mailed" to their favourites',
        'X added the instant report "Starred" to their favourites',
      ]);
      expect((await admin.ok('GET', '/dashboard')).activity).toEqual(activity);
    });

    it('takes back a record as it was read, without its star', async () => {
      for (const [path, { id }] of [
        [INSTANT, await report('Round trip')],
        ['/uploads', await upload('Round trip', 'trips')],
      ]) {
        const read = { ...(await admin.ok('GET', `${path}/${id}`)), favourite: true };
        expect(await admin.ok('PUT', `${path}/${id}`, read)).toMatchObject({
          version: 1,
          favourite: false,
        });
      }
    });

    it('answers alike for what is hidden, deleted or unknown', async () => {
      const { reader, folderId } = await readerWithFolder();
      const deleted = await report('Deleted', { folderId });
      await admin.ok('DELETE', `${INSTANT}/${deleted.id}`);
      const hidden = [await report('Hidden'), await upload('Pay', 'pay', { restricted: true })];
      const ids = [...hidden.map(({ id }) => id), deleted.id, folderId, crypto.randomUUID()];
      for (const method of ['PUT', 'DELETE']) {
        for (const id of ids) {
          const { status, body } = await reader.send(method, `/api/favourites/${id}`);
          expect([status, body]).toEqual([
            404,
            { code: 'not_found', message: 'Report or upload configuration not found', errors: {} },
          ]);
        }
      }
    });

    it('hides a favourite while its access is lost, and shows it when that returns', async () => {
      const { reader, folderId, held } = await readerWithFolder();
      const [kept, dropped] = [
        await report('Kept', { folderId }),
        await report('Dropped', { folderId }),
      ];
      const restricted = await upload('Stock', 'stock', { folderId, restricted: true });
      for (const each of [kept, dropped, restricted]) await star(reader, each);
      await runToEnd(reader, kept.id);
      await admin.ok('DELETE', `/admin/access/${held.id}`);

      expect(await listed(reader, INSTANT, { favourite: true })).toEqual({ names: [], total: 0 });
      expect(await names(reader, INSTANT, { recentlyRun: true })).toEqual([]);
      expect(await reader.ok('GET', '/dashboard')).toMatchObject({
        favourites: [],
        latestResults: [],
      });
      await reader.ok('DELETE', `/favourites/${dropped.id}`);

      await grant(admin, reader, 'folder', folderId, 'read');
      expect(namesOf((await reader.ok('GET', '/dashboard')).favourites)).toEqual(['Kept', 'Stock']);
    });

    it('puts the best match of name first, on every page, unless a sort is given', async () => {
      const { reader, folderId } = await readerWithFolder();
      const best: [string, object?][] = [
        ['NET  Säles'],
        ['Net säles by day'],
        ['Net säles by week'],
        ['Säles, net'],
        ['Weekly net säles'],
        ['Margins', { description: 'Net säles less costs' }],
        ['Net margin', { description: 'As a share of säles' }],
        ['A ledger', { query: 'SELECT 1 AS "net säles"' }],
      ];
      const newestFirst = best.map(([name]) => name);
      // Of two that match equally well, the older comes first.
      const ranked = [0, 2, 1, 4, 3, 6, 5, 7].map((at) => newestFirst[at]);
      for (const [name, more] of best.toReversed()) await report(name, { folderId, ...more });
      await report('Net of tax', { folderId });
      await report('Net säles');

      const q = ' net SÄLES ';
      expect(await listed(reader, INSTANT, { q })).toEqual({ names: ranked, total: 8 });
      for (const first of [0, 3, 6, 9]) {
        expect(await listed(reader, INSTANT, { q }, { range: [first, first + 2] })).toEqual({
          names: ranked.slice(first, first + 3),
          total: 8,
        });
      }
      const byAge = { sort: ['createdAt', 'ASC'] };
      expect(await names(reader, INSTANT, { q }, byAge)).toEqual(newestFirst.toReversed());
      expect((await names(reader, INSTANT, { q: ' ' }))[0]).toBe('A ledger');
      expect(await names(admin, INSTANT, { q, folderId: null })).toEqual(['Net säles']);

      const uploads = {
        Aims: 'budget_aims',
        'Annual budget': 'annual',
        'Budget lines': 'lines',
        Budget: 'plan',
      };
      for (const [name, table] of Object.entries(uploads)) await upload(name, table);
      await upload('Budget', 'secret', { restricted: true });
      expect(await listed(reader, '/uploads', { q: 'budget' })).toEqual({
        names: Object.keys(uploads).reverse(),
        total: 4,
      });
    });

    it('lists what the caller has run, each report once and the latest first', async () => {
      const { reader, folderId } = await readerWithFolder();
      const [a, b, c, theirs] = await Promise.all(
        ['A', 'B', 'C', 'Theirs'].map((name) => report(name, { folderId })),
      );
      for (const { id } of [a, c, b, a]) await runToEnd(reader, id);
      for (const { id } of [theirs, c]) await runToEnd(admin, id);
      const recent = { recentlyRun: true };
      expect(await names(reader, INSTANT, recent)).toEqual(['A', 'B', 'C']);
      expect(await listed(reader, INSTANT, recent, { range: [1, 1] })).toEqual({
        names: ['B'],
        total: 3,
      });
      expect(await names(reader, INSTANT, recent, { sort: ['name', 'DESC'] })).toEqual([
        'C',
        'B',
        'A',
      ]);
      expect(await names(reader, INSTANT, { ...recent, q: 'b' })).toEqual(['B']);
      await admin.ok('DELETE', `${INSTANT}/${c.id}`);
      expect(await names(admin, INSTANT, recent)).toEqual(['Theirs']);

      const mailed = await newAutoMail(admin, { name: 'Sent by hand', folderId });
      await reader.ok('POST', `${AUTO_MAIL}/${mailed.id}/run`);
      expect(await names(reader, AUTO_MAIL, recent)).toEqual(['Sent by hand']);
      expect(await names(admin, AUTO_MAIL, recent)).toEqual([]);
    });

    it("gives a reader their latest results, and nobody else's private run", async () => {
      const { reader, folderId } = await readerWithFolder();
      const parameters = [{ name: 'me', type: 'text', from: 'user.username' }];
      const ownRows = await report('Own rows', { folderId, query: 'SELECT :me AS me', parameters });
      const failing = await report('Failing', { folderId, query: 'SELECT * FROM missing' });
      const shared = await Promise.all(
        [1, 2, 3, 4, 5, 6].map((number) => report(`Shared ${number}`, { folderId })),
      );
      const latest = async () => (await reader.ok('GET', '/dashboard')).latestResults;

      await runToEnd(admin, ownRows.id);
      await runToEnd(admin, ownRows.id, { asUserId: reader.user.id });
      await runToEnd(admin, (await report('Not shared')).id);
      await runToEnd(reader, failing.id);
      expect(await latest()).toEqual([]);

      const own = await runToEnd(reader, ownRows.id);
      for (const { id } of [...shared, shared[5]]) await runToEnd(admin, id);
      await expect.poll(latest).toMatchObject([
        ...[6, 5, 4, 3, 2].map((number) => ({
          reportName: `Shared ${number}`,
          startedBy: 'admin',
        })),
        { id: own.id, parameters: { me: reader.user.username } },
      ]);
    });
  });
}

it('limits favourites, lets lost ones make room, and keeps them through a backup', async ({
  onTestFinished,
}) => {
  const server = await startServer({ env: { DATA_DIR: temporaryFolder() } });
  onTestFinished(() => server.stop());
  const admin = await server.admin();
  const reader = await newUser(admin);
  const { id: folderId } = await admin.ok('POST', '/folders', { name: 'Many' });
  await grant(admin, reader, 'folder', folderId, 'read');
  const reports = [];
  for (let number = 0; number < MAX_FAVOURITES; number++) {
    reports.push(await newReport(admin, 'SELECT 1', { name: `Report ${number}`, folderId }));
    await star(reader, reports[number]);
  }
  const [one, two, three] = await Promise.all(
    ['One', 'Two', 'Three'].map((name) => newReport(admin, 'SELECT 1', { name, folderId })),
  );
  const refusal = async ({ id }) => (await reader.send('PUT', `/api/favourites/${id}`)).body;
  const full = {
    code: 'too_many_favourites',
    message: 'You can have at most 200 favourites. Remove one to add another.',
  };
  expect(await refusal(one)).toMatchObject(full);
  await star(reader, reports[0]);

  await admin.ok('DELETE', `${INSTANT}/${reports[1].id}`);
  const items = [{ resourceType: 'instant_report', resourceId: reports[2].id }];
  await admin.ok('POST', '/folders/move', { folderId: null, items });
  await Promise.all([star(reader, one), star(reader, two)]);
  expect(await refusal(three)).toMatchObject(full);
  expect(await starsInAudit(admin, reader)).toContain(
    'A new favourite of X took the place of the instant report "Report 2", which they could no longer see',
  );

  await server.halt();
  const [archive, env] = [newPath('backup.tar.gz'), { DATA_DIR: newPath('data') }];
  expect((await almanac(['backup', archive], server.env)).code).toBe(0);
  expect((await almanac(['restore', archive], { ...server.env, ...env })).code).toBe(0);
  const restored = await startServer({ env });
  onTestFinished(() => restored.stop());
  const again = await signIn(restored.url, reader.user.username, USER_PASSWORD);
  expect((await listed(again, INSTANT, { favourite: true })).total).toBe(MAX_FAVOURITES);
  expect(await names(again, INSTANT, { favourite: false })).toEqual(['Three']);
});
