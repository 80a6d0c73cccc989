// What a released Almanac stored must open in every later one. Never regenerate the archive, and
// never change a value that is expected of it: add another archive for new events or formats.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eventSchemas } from '../../contracts/events.ts';
import { entriesOf, linesOf, newPath } from '../harness/archives.ts';
import { type Client, signIn, USER_PASSWORD } from '../harness/client.ts';
import { dataUrl, PNG } from '../harness/logos.ts';
import { almanac } from '../harness/process.ts';
import { csvRows, runToEnd } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';

const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));
const ARCHIVE = join(FIXTURES, 'backup-format-1.tar.gz');
const SECRET_KEY = 'the-key-of-the-format-1-fixture-backup';
const LAST_SEAL = '267720907046cdfecae89bccb1a303c581cf2ba2a60622e0fa10239e1a3569db';
const SEALED_EVENTS = 98;

const PRICES = [
  ['sku', 'name', 'price', 'since', 'active'],
  ['00501', 'Café, large', '19.95', '2025-03-04', 'true'],
  ['00502', '', '0.5', '2025-03-31', 'false'],
];

async function eventsIn(archive: string) {
  return linesOf(await entriesOf(archive), 'events/').map((line) => JSON.parse(line));
}

test('the released backups hold every type of event', async () => {
  const archives = readdirSync(FIXTURES).filter((name) => name.endsWith('.tar.gz'));
  const events = await Promise.all(archives.map((name) => eventsIn(join(FIXTURES, name))));
  const held = new Set(events.flat().map(({ type }) => type));
  expect([...held].sort()).toEqual(Object.keys(eventSchemas).sort());
});

describe('a backup of format 1', () => {
  let server: Server;
  let admin: Client;
  let analyst: Client;

  const all = async (path: string, name: string, filter = {}): Promise<any[]> =>
    (await admin.list(path, { filter, range: [0, 999] }))[name];

  beforeAll(async () => {
    const env = { SECRET_KEY, DATA_DIR: newPath('data') };
    const { code, output } = await almanac(['restore', ARCHIVE], env);
    if (code !== 0) throw new Error(output);
    server = await startServer({ env });
    admin = await server.admin();
    analyst = await signIn(server.url, 'analyst', 'analyst-password');
  });
  afterAll(() => server?.stop());

  test('is intact, and holds the seal that was kept', async () => {
    const verification = await admin.ok('POST', '/audit/verify', { digest: LAST_SEAL });
    expect(verification).toMatchObject({ intact: true, problems: [], unverifiable: 0 });
    expect(verification.events).toBeGreaterThan(SEALED_EVENTS);
  });

  test('keeps its accounts, grants and definitions', async () => {
    expect(await all('/admin/users', 'users')).toMatchObject([
      { id: 'USR0001', username: 'admin', role: 'admin' },
      { id: 'USR0002', username: 'analyst', role: 'user', isAuditor: true },
    ]);
    expect((await analyst.list('/reports/instant')).reports).toMatchObject([
      { name: 'Price list', version: 2, parameters: [{ name: 'least' }], can: { execute: true } },
    ]);
    expect(await all('/reports/auto-mail', 'reports')).toMatchObject([
      { schedule: 'Quarterly', scheduleTime: '09:00', timeZone: 'Europe/Berlin', isActive: false },
    ]);
    expect((await analyst.list('/uploads')).uploads).toMatchObject([
      { name: 'Prices', mode: 'upsert', keyColumns: ['sku'], restricted: true },
    ]);
  });

  test('reads files as its upload configuration always did', async () => {
    expect((await analyst.list('/uploads')).uploads).toMatchObject([
      { strict: false, shortRows: null, encoding: null },
    ]);
  });

  test("decrypts its data source's URL", async () => {
    const [ledger] = await all('/admin/data-sources', 'dataSources', { q: 'ledger' });
    expect(ledger).toMatchObject({
      name: 'General ledger',
      url: 'postgres://reader@127.0.0.1:1/ledger',
    });
  });

  test('gives the stored rows of a run, and the same from its warehouse', async () => {
    const [stored] = await all('/reports/executions', 'executions', { status: 'completed' });
    expect(csvRows((await analyst.get(stored.downloadUrl)).bytes)).toEqual(PRICES);
    const again = await runToEnd(analyst, stored.reportId);
    expect(csvRows((await analyst.get(again.downloadUrl)).bytes)).toEqual(PRICES);
    const [failed] = await all('/reports/executions', 'executions', { status: 'failed' });
    expect(failed.errorDetail).toContain('no_such_table');
  });

  test('keeps each delivery, with its recipients and rows', async () => {
    const [missed, partial] = await all('/reports/deliveries', 'deliveries');
    expect([missed.status, partial.status]).toEqual(['missed', 'partial']);
    expect(partial.recipients).toMatchObject([
      { address: 'reader@example.com', status: 'sent' },
      { address: 'gone@example.com', status: 'failed' },
    ]);
    expect(csvRows((await admin.get(partial.downloadUrl)).bytes)).toEqual(
      PRICES.map(([sku, , price]) => [sku, price]),
    );
  });

  test('knows who has a mail, and claims no more than its events tell', async () => {
    const [, partial] = await all('/reports/deliveries', 'deliveries');
    expect(partial.reach).toMatchObject([{ state: 'sent' }, { state: 'owed' }]);
    expect(await all('/audit/events', 'events', { type: 'DeliveryFinished' })).toMatchObject([
      { summary: expect.stringMatching(/ failed for some of its recipients$/) },
    ]);
  });

  test("keeps each batch, with its file and its rows' results", async () => {
    const [interrupted, loaded] = await all('/uploads/batches', 'batches');
    expect(interrupted.status).toBe('interrupted');
    expect(loaded).toMatchObject({ status: 'completed_with_errors', inserted: 2, failed: 1 });
    expect(await all(`/uploads/batches/${loaded.id}/rows`, 'results')).toMatchObject([
      { row: 2, status: 'success' },
      { row: 3, status: 'success' },
      { row: 4, status: 'error', error: expect.stringContaining('cheap') },
    ]);
    expect(csvRows((await admin.get(loaded.fileUrl)).bytes)[1][1]).toBe('Café, large');
  });

  test('replays who could do what before an account was deleted', async () => {
    const granted = await all('/audit/events', 'events', {
      type: 'AccessGranted',
      userId: 'USR0003',
    });
    const filter = { resourceType: 'instant_report', via: 'grant' };
    const { access } = await analyst.list('/audit/access', { at: granted[0].at, filter });
    expect(access).toMatchObject([
      { username: 'analyst', resourceName: 'Price list', accessLevel: 'execute' },
      { username: 'leaver', resourceName: 'Price list', accessLevel: 'read' },
    ]);
  });
});

test('a backup keeps who unlocked an account, and why', async ({ onTestFinished }) => {
  const env = { SECRET_KEY, DATA_DIR: newPath('data') };
  await almanac(['restore', join(FIXTURES, 'backup-with-unlock.tar.gz')], env);
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  const filter = { type: 'UserUnlocked' };
  expect((await (await server.admin()).list('/audit/events', { filter })).events).toMatchObject([
    { summary: 'admin unlocked the account analyst', reason: 'Phoned the help desk' },
  ]);
});

test('a backup keeps the branding, with its logo', async ({ onTestFinished }) => {
  const env = { SECRET_KEY, DATA_DIR: newPath('data') };
  await almanac(['restore', join(FIXTURES, 'backup-with-branding.tar.gz')], env);
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  expect(await (await server.admin()).ok('GET', '/admin/branding')).toEqual({
    companyName: 'Acme & Søn',
    colour: '#0b7a5a',
    paper: 'Letter',
    logo: dataUrl(PNG),
  });
});

test('a backup keeps groups, folders, own rows and a signed review', async ({ onTestFinished }) => {
  const env = { SECRET_KEY, DATA_DIR: newPath('data') };
  await almanac(['restore', join(FIXTURES, 'backup-with-groups.tar.gz')], env);
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  const admin = await server.admin();
  const [manager, leaver] = await Promise.all(
    ['manager', 'leaver'].map((username) => signIn(server.url, username, USER_PASSWORD)),
  );
  const { folders } = await manager.list('/folders');
  expect(folders.map(({ path }) => path)).toEqual(['Finance', 'Finance / Monthly']);
  expect((await leaver.list('/reports/instant')).total).toBe(0);

  const [report] = (await manager.list('/reports/instant')).reports;
  expect(report).toMatchObject({ folderId: folders[1].id, can: { write: false, execute: true } });
  const earlier = await manager.list('/reports/executions');
  expect([earlier.total, (await admin.list('/reports/executions')).total]).toEqual([1, 2]);
  const { downloadUrl } = await runToEnd(manager, report.id);
  expect(csvRows((await manager.get(downloadUrl)).bytes).flat()).toEqual([
    'region',
    "O'Hare",
    'West',
  ]);
  expect((await admin.list('/reports/auto-mail')).reports).toMatchObject([
    { createdBy: 'author', owner: 'manager' },
  ]);

  const digest = '2a7937c12099743deea1dd1c5bd1d0065a3fd4a141175ef0253cfb0c5eede2be';
  const [{ id }] = (await admin.list('/audit/reviews', { filter: { status: 'signed' } })).reviews;
  const review = await admin.ok('GET', `/audit/reviews/${id}`);
  expect(review).toMatchObject({ name: 'Year end', seal: { digest } });
  expect(review.items.map(({ outcome }) => outcome).join()).toBe('kept,kept,kept,revoked,kept');
  expect(await admin.ok('POST', '/audit/verify', { digest })).toMatchObject({ intact: true });
});

test('a backup keeps favourites, and a run without dates with its labels', async ({
  onTestFinished,
}) => {
  const env = { SECRET_KEY, DATA_DIR: newPath('data') };
  await almanac(['restore', join(FIXTURES, 'backup-with-favourites.tar.gz')], env);
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  const manager = await signIn(server.url, 'manager', USER_PASSWORD);
  expect((await manager.ok('GET', '/dashboard')).favourites).toMatchObject([
    { name: 'Budget', resourceType: 'master_upload' },
    { name: 'By year', resourceType: 'instant_report' },
  ]);
  const recent = await manager.list('/reports/instant', { filter: { recentlyRun: true } });
  expect(recent.reports).toMatchObject([{ name: 'By year', favourite: true }]);
  expect((await manager.list('/reports/executions')).executions).toMatchObject([
    { startDate: null, parameters: { note: null }, parameterLabels: { year: 'Last year' } },
  ]);
});

test('a backup keeps calendars, destinations, a wait and recipients from the data', async ({
  onTestFinished,
}) => {
  const env = { SECRET_KEY, DATA_DIR: newPath('data') };
  await almanac(['restore', join(FIXTURES, 'backup-with-destinations.tar.gz')], env);
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  const admin = await server.admin();
  expect((await admin.list('/admin/calendars')).calendars).toMatchObject([
    { name: 'Munich', weekend: [6, 7], country: 'DE', region: 'BY', holidays: ['2026-12-24'] },
  ]);
  expect((await admin.list('/admin/destinations')).destinations).toMatchObject([
    { name: 'Bank', url: 'sftp://reports@sftp.invalid/in', stored: ['password'], version: 2 },
    { path: 'statements', lastTest: { outcome: 'passed' }, lastDelivery: { status: 'sent' } },
  ]);

  const [waited, split] = (await admin.list('/reports/deliveries')).deliveries;
  expect(waited).toMatchObject({
    releasedBy: 'admin',
    recipients: [{ address: 'manager@example.com' }],
  });
  expect(split).toMatchObject({
    unmatchedRows: 1,
    destinations: [{ name: 'Share', status: 'sent' }],
  });
  const path = `/reports/deliveries/${split.id}`;
  expect((await admin.list(`${path}/recipients`)).recipients).toMatchObject([
    { key: 'Acme', address: 'ann@example.com', outbox: true },
    { key: 'Bolt', address: 'bob@example.com', outbox: true },
  ]);
  const [, ...rows] = csvRows((await admin.get(`${path}/download?mail=1&format=csv`)).bytes);
  expect(rows).toEqual([['Bolt', 'bob@example.com', '20']]);
  expect(await admin.ok('POST', '/audit/verify')).toMatchObject({ intact: true });
});
