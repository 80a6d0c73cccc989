import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { type Client, grant, newUser, userFields } from '../harness/client.ts';
import { newAutoMail, noticeOf, PATIENTLY } from '../harness/mail.ts';
import { newReport } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import { newFolder, newGroup, refusal, summaries } from './helpers.ts';

const SENDER = 'almanac@example.com';
const ADMIN = 'boss@example.com';

let smtp: Smtp;
let server: Server;
let admin: Client;
let folder;

beforeAll(async () => {
  smtp = await startSmtp();
  const env = { SMTP_URL: smtp.url, MAIL_FROM: SENDER, ADMIN_EMAIL: ADMIN, REGISTRATION: 'open' };
  server = await startServer({ env });
  admin = await server.admin();
  folder = await newFolder(admin);
});
afterAll(() => smtp.stop());

async function newAuthor() {
  const author = await newUser(admin);
  await grant(admin, author, 'folder', folder.id, 'write');
  await grant(admin, author, 'data_source', 'default', 'read');
  return author;
}

const edit = (by: Client, { id }, fields) => by.ok('PUT', `/reports/auto-mail/${id}`, fields);
const flagsOf = ({ id }) => summaries(admin, { resourceId: id, type: 'ReportMailFlagged' });
const alertsOf = ({ id }) => smtp.messagesTo(ADMIN).filter(({ text }) => text.includes(id));
const leaverOf = async ({ user }: Client) =>
  (await admin.list('/admin/leavers', { filter: { id: user.id } })).leavers[0];

it('tells the admins of an outside recipient or another sender, and of nothing else', async () => {
  const editor = await newUser(admin);
  const report = await newAutoMail(admin, { name: 'Sales', mailTo: ['old@partner.example'] });
  await grant(admin, editor, 'auto_mail', report.id, 'write');
  await edit(editor, report, { mailTo: ['OLD@partner.example', 'colleague@EXAMPLE.com'] });
  await edit(admin, report, { mailCc: ['lawyer@firm.example'], mailFrom: 'sales@example.com' });
  expect(await flagsOf(report)).toEqual([]);

  // Registering an address does not make its domain one of ours.
  const stranger = userFields({ email: 'ME@private.example' });
  const { user } = await server.anonymous.ok('POST', '/auth/register', stranger);
  await admin.ok('PUT', `/admin/users/${user.id}`, { email: 'me@private.example' });
  await edit(editor, report, { mailBcc: ['me@private.example', 'x@eu.example.com'] });
  await edit(editor, report, { mailFrom: 'The Boss <sales@example.com>' });
  const who = `${editor.user.username}, who is not an administrator,`;
  const changes = [
    `${who} added the outside recipients me@private.example, x@eu.example.com`,
    `${who} changed the sender from sales@example.com to The Boss <sales@example.com>`,
  ];
  expect(await flagsOf(report)).toEqual(
    changes.map((change) => `${change} on the auto mail report "Sales"`),
  );
  await until(() => alertsOf(report).map(({ text }) => text.split('.\n')[0]), changes);
  const { activity } = await admin.ok('GET', '/dashboard');
  expect(activity[0]).toMatchObject({ status: 'warning', message: expect.stringContaining(who) });
});

it("tells of an author's new schedule unless it has a usual sender and stays inside", async () => {
  const author = await newAuthor();
  const flagsFor = async (fields) =>
    flagsOf(await newAutoMail(author, { folderId: folder.id, ...fields }));
  const { email, firstName, lastName } = author.user;
  for (const mailFrom of [SENDER, email, `${firstName} ${lastName} <${email}>`])
    expect(await flagsFor({ mailFrom })).toEqual([]);
  expect(await flagsFor({ mailFrom: `The Boss <${email}>` })).toHaveLength(1);
  expect(await flagsFor({ mailFrom: ADMIN, mailTo: ['a@b.example'] })).toEqual([
    expect.stringContaining(
      `added the outside recipient a@b.example, and set the sender to ${ADMIN}`,
    ),
  ]);
});

it('keeps an alert while the mail server defers it and through a restart, and sends it once', async () => {
  const author = await newAuthor();
  const closed = ({ id }) => summaries(admin, { resourceId: id, type: 'MailAlertClosed' });
  const count = async (type) => (await admin.list('/audit/events', { filter: { type } })).total;
  await until(() => count('MailAlertClosed'), await count('ReportMailFlagged'));
  smtp.answer(ADMIN, 451);
  const report = await newAutoMail(author, { name: 'Late', folderId: folder.id });
  await until(() => smtp.attempts.some(({ code }) => code === 451), true);
  expect(await closed(report)).toEqual([]);

  await server.halt();
  smtp.answer(ADMIN, 451, 0);
  await server.resume();
  await until(
    () => closed(report),
    ['The alert about the auto mail report "Late" was mailed to admin'],
  );
  expect(alertsOf(report)).toHaveLength(1);
});

it('lists what a leaver owns and changed, and hands it over', async () => {
  const [leaver, heir] = [await newAuthor(), await newUser(admin)];
  const inFolder = { folderId: folder.id, mailFrom: SENDER, mailTo: ['ann@example.com'] };
  await newReport(leaver, 'SELECT 1', { name: 'A own', ...inFolder });
  const failing = await newAutoMail(leaver, { name: 'B own', query: 'SELECT nil', ...inFolder });
  const changed = await newAutoMail(admin, { name: 'C changed', ...inFolder });
  const earlier = await newAutoMail(admin, { name: 'D earlier', ...inFolder });
  const undone = await newAutoMail(admin, { name: 'E undone', ...inFolder });
  await edit(leaver, changed, { mailSubject: 'Other' });
  for (const report of [earlier, undone])
    await edit(leaver, report, { mailBcc: ['me@home.example'] });
  await edit(admin, earlier, { mailSubject: 'Tidied' });
  await edit(admin, undone, { mailBcc: [] });
  expect(await leaverOf(leaver)).toBeUndefined();

  const path = `/admin/users/${leaver.user.id}`;
  await admin.ok('PUT', path, { isActive: false });
  expect(await leaverOf(leaver)).toMatchObject({
    status: 'inactive',
    reportCount: 4,
    outsideCount: 1,
  });
  const ann = { address: 'ann@example.com', outside: false };
  const home = { address: 'me@home.example', outside: true, setByThem: true };
  expect((await admin.list(`${path}/reports`)).reports).toMatchObject([
    { name: 'A own', owns: true, canEdit: false, sender: null, recipients: [] },
    { name: 'B own', owns: true, sender: { setByThem: true }, recipients: [ann] },
    { name: 'C changed', owns: false, lastChanged: true, recipients: [{ setByThem: false }] },
    { name: 'D earlier', owns: false, lastChanged: false, recipients: [ann, home] },
  ]);

  const handOver = (body) => admin.post(`${path}/hand-over`, body);
  expect((await handOver({ toUserId: leaver.user.id })).status).toBe(400);
  expect(refusal(await handOver({ toUserId: 'USR9999' }))).toEqual([400, 'There is no such user']);
  await grant(admin, heir, 'auto_mail', failing.id, 'write');
  expect(
    (await handOver({ toUserId: heir.user.id, reportIds: [failing.id] })).body.reports,
  ).toEqual([{ id: failing.id, kind: 'auto_mail', name: 'B own', canEdit: true }]);
  await admin.ok('DELETE', path);
  expect(await leaverOf(leaver)).toMatchObject({ status: 'deleted', reportCount: 3 });
  const once = ({ user }) =>
    admin.post(`${path}/hand-over`, { toUserId: user.id }, { 'idempotency-key': 'k' });
  const other = await newAuthor();
  for (const _ of [1, 2]) expect((await once(other)).body.reports).toHaveLength(3);
  expect((await once(heir)).status).toBe(409);
  const notTheirDoing = { owns: false, lastChanged: false, tookOver: true };
  expect((await admin.list(`/admin/users/${other.user.id}/reports`)).reports).toMatchObject([
    { name: 'A own', owns: true, lastChanged: false },
    { name: 'C changed', ...notTheirDoing },
    { name: 'D earlier', ...notTheirDoing, recipients: [ann, { ...home, setByThem: false }] },
  ]);
  expect(await leaverOf(leaver)).toBeUndefined();

  expect(await admin.ok('GET', `/reports/auto-mail/${failing.id}`)).toMatchObject({
    ownerId: heir.user.id,
    owner: heir.user.username,
    createdBy: leaver.user.username,
    version: 1,
    nextRun: failing.nextRun,
  });
  server.clock.advanceTo(failing.nextRun);
  const filter = { reportId: failing.id };
  const delivery = await vi.waitFor(async () => {
    const { deliveries } = await admin.list('/reports/deliveries', { filter });
    expect(deliveries).toHaveLength(1);
    return deliveries[0];
  }, PATIENTLY);
  expect((await noticeOf(smtp, heir.user.email, delivery)).subject).toContain('B own');
});

it('says where a schedule goes besides its listed addresses', async () => {
  admin = await server.admin();
  const [leaver, member] = [await newUser(admin, { role: 'admin' }), await newUser(admin)];
  const group = await newGroup(admin, [leaver, member]);
  const hook = {
    name: 'ERP',
    type: 'webhook',
    url: `${server.url}/unused`,
    secret: 's'.repeat(32),
  };
  const { id: destinationId } = await admin.ok('POST', '/admin/destinations', hook);
  const audiences = {
    A: { mailGroupIds: [group.id] },
    B: { burstRecipients: 'data', burstColumn: 'email' },
    C: { destinations: [{ destinationId, formats: [] }] },
    D: { mailGroupIds: [group.id], isActive: false },
    E: { mailTo: ['ann@example.com'], burstColumn: 'email' },
  };
  for (const [name, fields] of Object.entries(audiences))
    await newAutoMail(leaver, { name, mailTo: [], ...fields });

  const path = `/admin/users/${leaver.user.id}`;
  await admin.ok('PUT', path, { isActive: false });
  expect(await leaverOf(leaver)).toMatchObject({ reportCount: 5, unlistedCount: 3 });
  const none = { mailGroups: [], recipientColumn: null, destinationIds: [] };
  expect((await admin.list(`${path}/reports`)).reports).toMatchObject([
    { ...none, mailGroups: [{ name: group.name, memberCount: 1 }] },
    { ...none, recipientColumn: 'email' },
    { ...none, destinationIds: [destinationId] },
    { isActive: false },
    none,
  ]);
});

it('counts as a leaver whoever loses the right to edit, however that came', async () => {
  admin = await server.admin();
  const author = await newAuthor();
  const report = await newReport(author, 'SELECT 1', { folderId: folder.id });
  await admin.ok('PUT', `/reports/instant/${report.id}`, { folderId: null });
  expect(await leaverOf(author)).toMatchObject({ status: 'active', reportCount: 1 });
  await grant(admin, author, 'instant_report', report.id, 'execute');
  expect(await leaverOf(author)).toBeUndefined();
  await grant(admin, author, 'instant_report', report.id, 'execute', { runOnly: true });
  expect(await leaverOf(author)).toMatchObject({ reportCount: 1, outsideCount: 0 });
});
