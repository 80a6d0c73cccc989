import { afterAll, beforeAll, expect, it } from 'vitest';
import { newGroup } from '../access/helpers.ts';
import { type Client, newUser, withQuery } from '../harness/client.ts';
import { autoMailFields } from '../harness/mail.ts';
import { csvRows } from '../harness/reports.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';

const REPORTS = '/reports/auto-mail';

let server: Server;
let admin: Client;
let made: Record<'ann' | 'bob' | 'finance' | 'board' | 'report', any>;
/** When the report was new. */
let then: string;

function now(): string {
  const at = server.clock.in(0);
  server.clock.advance(10);
  return at;
}

const ofReport = (more = {}) => ({ resourceId: made.report.id, via: 'recipient', ...more });

beforeAll(async () => {
  server = await startServer({ env: { EXPORT_DIR: temporaryFolder() } });
  admin = await server.admin();
  const ann = await newUser(admin, { username: 'ann', email: 'ann@example.com' });
  const bob = await newUser(admin, { username: 'bob', email: 'bob@example.com' });
  const finance = await newGroup(admin, [ann, bob], { name: 'Finance' });
  const board = await newGroup(admin, [bob], { name: 'Board' });
  const audience = {
    mailTo: ['out@example.org', 'ANN@example.com'],
    mailGroupIds: [finance.id, board.id],
  };
  const report = await admin.ok('POST', REPORTS, autoMailFields({ name: 'Cash', ...audience }));
  made = { ann, bob, finance, board, report };
  then = now();

  const bobs = `/admin/users/${bob.user.id}`;
  await admin.ok('PUT', `/admin/groups/${finance.id}`, { name: 'Accounts' });
  await admin.ok('PUT', `${REPORTS}/${report.id}`, { mailTo: ['out@example.org'] });
  await admin.ok('PUT', bobs, { isActive: false });
  await admin.ok('PUT', bobs, { isActive: true });
  await admin.ok('PUT', bobs, { email: 'robert@example.com' });
  await admin.ok('DELETE', `/admin/groups/${board.id}`);
  await admin.ok('POST', `/admin/groups/${finance.id}/members`, { remove: [bob.user.id] });
  await admin.ok('PUT', `${REPORTS}/${report.id}`, { mailGroupIds: [] });
});
afterAll(() => server?.stop());

it('has one row for each address, with its groups under the names of the time', async () => {
  const finance = { id: made.finance.id, name: 'Finance' };
  const board = { id: made.board.id, name: 'Board' };
  const { access } = await admin.list('/audit/access', { at: then, filter: ofReport() });
  expect(access).toMatchObject([
    { address: 'out@example.org', username: null, isListed: true, groupName: null, mailGroups: [] },
    { username: 'ann', isListed: true, groupName: 'Finance', mailGroups: [finance] },
    { username: 'bob', isListed: false, groupName: 'Finance', mailGroups: [finance, board] },
  ]);

  const found = async (filter) =>
    (await admin.list('/audit/access', { at: then, filter })).access.map((row) => row.username);
  expect(await found({ groupId: board.id })).toEqual(['bob']);
  expect(await found({ userId: made.bob.user.id })).toEqual(['bob']);
  expect(await found({ q: 'finance cash' })).toEqual(['ann', 'bob']);
});

it('lists a change only when an address begins or ceases to get the mail', async () => {
  const query = { filter: ofReport({ groupId: made.finance.id }), sort: ['at', 'ASC'] };
  const { changes } = await admin.list('/audit/access-changes', query);
  expect(changes.map((row) => [row.event.type, row.change, row.address, row.groupName])).toEqual([
    ['ReportCreated', 'gained', 'ANN@example.com', 'Finance'],
    ['ReportCreated', 'gained', 'bob@example.com', 'Finance'],
    ['UserDeactivated', 'lost', 'bob@example.com', 'Accounts'],
    ['UserActivated', 'gained', 'bob@example.com', 'Accounts'],
    ['UserUpdated', 'lost', 'bob@example.com', 'Accounts'],
    ['UserUpdated', 'gained', 'robert@example.com', 'Accounts'],
    ['GroupLeft', 'lost', 'robert@example.com', 'Accounts'],
    ['ReportUpdated', 'lost', 'ann@example.com', 'Accounts'],
  ]);
});

it('has a step on the timeline for each change of recipients', async () => {
  const { changes } = await admin.list('/audit/access-changes', { filter: ofReport() });
  const query = { filter: { affectsAccess: true }, range: [0, 99] };
  const steps = (await admin.list('/audit/events', query)).events.map(({ id }) => id);
  expect(steps).toEqual(expect.arrayContaining(changes.map(({ event }) => event.id)));
});

it.for([
  ['/audit/access', 'at'],
  ['/audit/access-changes', 'to'],
])('names the groups in the export of %s', async ([view, until]) => {
  const path = withQuery(view, { [until]: then, filter: ofReport(), format: 'csv' });
  const [titles, ...rows] = csvRows((await admin.get(path)).bytes);
  const column = (title) => rows.map((row) => row[titles.indexOf(title)]);
  expect(column('groupName')).toEqual(['', 'Finance', 'Finance']);
  expect(column('paths')).toEqual([
    '',
    'by mail as a listed address\nby mail through the group Finance',
    'by mail through the group Finance\nby mail through the group Board',
  ]);
});

it('says that a report went to recipients from its data, and to which destinations', async () => {
  const folder = { name: 'Archive', type: 'folder', path: 'archive' };
  const { id } = await admin.ok('POST', '/admin/destinations', folder);
  const fields = autoMailFields({
    name: 'Statements',
    mailTo: [],
    burstColumn: 'email',
    burstRecipients: 'data',
    destinations: [{ destinationId: id, formats: ['csv'] }],
  });
  const report = await admin.ok('POST', REPORTS, fields);
  const created = now();
  await admin.ok('PUT', `/admin/destinations/${id}`, { name: 'Vault' });
  const renamed = now();
  await admin.ok('PUT', `${REPORTS}/${report.id}`, { destinations: [] });
  const withoutDestination = now();
  await admin.ok('POST', `${REPORTS}/${report.id}/pause`);

  const filter = { resourceId: [made.report.id, report.id] };
  const stated = [];
  for (const at of [then, created, renamed, withoutDestination, now()])
    stated.push((await admin.list('/audit/access', { at, filter })).otherAudiences);
  const fromData = { resourceId: report.id, resourceName: 'Statements', fromData: true };
  expect(stated).toEqual([
    [],
    [{ ...fromData, destinations: [{ id, name: 'Archive' }] }],
    [{ ...fromData, destinations: [{ id, name: 'Vault' }] }],
    [{ ...fromData, destinations: [] }],
    [],
  ]);
});
