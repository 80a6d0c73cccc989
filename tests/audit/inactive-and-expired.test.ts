import { afterAll, beforeAll, expect, it } from 'vitest';
import { newNamesUpload } from '../harness/activity.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { newReport } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

const latestEvent = async (filter: object) =>
  (await admin.list('/audit/events', { filter })).events[0];

it.each([
  ['/reports/instant', () => newReport(admin, 'SELECT 1')],
  ['/reports/auto-mail', () => newAutoMail(admin)],
  ['/uploads', () => newNamesUpload(admin, 'names')],
])('says when a resource of %s was inactive', async (path, create) => {
  const { id: resourceId } = await create();
  const filter = { resourceId, via: 'admin' };
  const instants = [(await latestEvent({ resourceId })).at];
  for (const isActive of [false, true]) {
    server.clock.advance(1);
    await admin.ok('PUT', `${path}/${resourceId}`, { isActive });
    instants.push((await latestEvent({ resourceId, affectsAccess: true })).at);
  }
  const answers = await Promise.all(
    instants.map((at) => admin.list('/audit/access', { at, filter })),
  );
  expect(answers.map(({ access }) => access)).toMatchObject(
    [true, false, true].map((resourceActive) => [{ accessLevel: 'execute', resourceActive }]),
  );

  const query = new URLSearchParams({ at: instants[1], filter: JSON.stringify(filter) });
  const response = await fetch(`${server.url}/api/audit/access?format=csv&${query}`, {
    headers: { Authorization: `Bearer ${admin.token}` },
  });
  expect(await response.text()).toMatch(/,resourceActive,asOf,.*\r\n.*,false,\d{4}-[^,]+,.*\r\n$/);
});

async function expiredGrant() {
  const holder = await newUser(admin);
  const report = await newReport(admin, 'SELECT 1', { name: 'Payroll' });
  const expiresAt = server.clock.in(60_000);
  const given = await grant(admin, holder, 'instant_report', report.id, 'write', { expiresAt });
  server.clock.advance(61_000);
  return { holder, given, expiresAt };
}

it.for([
  ['The grant was removed with the account', ({ userId }) => `/admin/users/${userId}`],
  ['The grant was removed with the report', ({ resourceId }) => `/reports/instant/${resourceId}`],
  ['admin removed the grant', ({ id }) => `/admin/access/${id}`],
] as const)('ends an expired grant at its expiry: %s', async ([removal, pathOf]) => {
  const { holder, given, expiresAt } = await expiredGrant();
  await admin.ok('DELETE', pathOf(given));
  const filter = { userId: given.userId, resourceId: given.resourceId };
  const access = `${holder.user.username}'s write access to the instant report "Payroll"`;
  expect(await latestEvent(filter)).toMatchObject({
    summary: `${access} had expired on ${expiresAt}. ${removal}`,
    changes: [],
  });
  expect(await latestEvent({ ...filter, affectsAccess: true })).toMatchObject({
    type: 'AccessGranted',
  });
  expect((await admin.list('/audit/access-changes', { filter })).changes).toMatchObject([
    { change: 'lost', at: expiresAt },
    { change: 'gained' },
  ]);
});

it('says that a grant took the place of another only if that still held, and until when', async () => {
  const { holder, given } = await expiredGrant();
  const { userId, resourceId } = given;
  const expiresAt = '2099-01-01T00:00:00.000Z';
  await grant(admin, holder, 'instant_report', resourceId, 'read', { expiresAt });
  const renewal = await latestEvent({ userId, resourceId });
  expect(renewal.summary).toMatch(/read access to the instant report "Payroll" until [^,]+$/);
  expect(renewal.changes[0]).toEqual({ field: 'accessLevel', before: null, after: 'read' });

  await grant(admin, holder, 'instant_report', resourceId, 'execute');
  expect((await latestEvent({ userId, resourceId })).summary).toContain(
    `"Payroll", in place of read access until ${expiresAt}`,
  );
});
