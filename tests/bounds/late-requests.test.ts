import { describe, expect, test } from 'vitest';
import { type Client, grant, newUser, userFields } from '../harness/client.ts';
import { deliveryWhen, newAddress, newAutoMail } from '../harness/mail.ts';
import { MARCH, newReport } from '../harness/reports.ts';
import { startSmtp } from '../stack/smtp.ts';
import { formOf, send, sqliteOf, stockIn } from '../uploads/helpers.ts';
import { signalWorkers } from '../uploads/workers.ts';
import { ENDLESS, halfSent, ownServer, smallServer } from './sockets.ts';

const revoke = (admin: Client, { id }: { id: string }) => admin.ok('DELETE', `/admin/access/${id}`);

/** The server takes requests in the order of their arrival, so it has begun on those sent before. */
const begun = (by: Client) => by.ok('GET', '/dashboard');

describe('a request that is overtaken by a loss of access', () => {
  test('has no effect if its body comes after a revoke, a demotion or a deactivation', async () => {
    const admin = await (await ownServer()).admin();
    const [editor, demoted, dismissed, kept] = await Promise.all(
      ['user', 'admin', 'admin', 'admin'].map((role) => newUser(admin, { role })),
    );
    const report = await newReport(admin, 'SELECT 1');
    const granted = await grant(admin, editor, 'instant_report', report.id, 'execute');
    const path = `/api/reports/instant/${report.id}`;
    const requests = [
      await halfSent(editor, `PUT ${path}`, { query: 'SELECT 2' }),
      await halfSent(editor, `POST ${path}/execute`, MARCH),
      await halfSent(demoted, 'POST /api/admin/users', userFields({ role: 'admin' })),
      await halfSent(dismissed, `PUT ${path}`, { query: 'SELECT 3' }),
      await halfSent(kept, `PUT ${path}`, { name: 'Renamed' }),
    ];
    await begun(admin);
    await revoke(admin, granted);
    await admin.ok('PUT', `/admin/users/${demoted.user.id}`, { role: 'user' });
    await admin.ok('PUT', `/admin/users/${dismissed.user.id}`, { isActive: false });
    expect(requests.filter(({ status }) => status())).toEqual([]);

    expect(await Promise.all(requests.map(({ finish }) => finish()))).toEqual([
      404, 404, 403, 401, 200,
    ]);
    expect(await admin.ok('GET', path)).toMatchObject({ name: 'Renamed', query: 'SELECT 1' });
    expect((await admin.list('/admin/users')).total).toBe(5);
    expect((await admin.list('/reports/executions')).total).toBe(0);
  });

  test('stores no row if the file comes after a revoke', async () => {
    const server = await ownServer();
    const admin = await server.admin();
    const stock = await stockIn(admin, sqliteOf(server), { restricted: true });
    const clerk = await newUser(admin);
    const granted = await grant(admin, clerk, 'master_upload', stock.id, 'execute');
    const form = formOf('Sku,Qty,Price\na,1,2.50\n');
    const upload = await halfSent(clerk, `POST /api/uploads/${stock.id}/batches`, form);
    await begun(admin);
    await revoke(admin, granted);
    expect(upload.status()).toBeUndefined();
    expect([await upload.finish(), await stock.count()]).toEqual([404, 0]);
  });

  test('stores no row if the revoke comes while the file is being read', async () => {
    const server = await smallServer();
    const admin = await server.admin();
    const stock = await stockIn(admin, sqliteOf(server), { restricted: true });
    const clerk = await newUser(admin);
    const granted = await grant(admin, clerk, 'master_upload', stock.id, 'execute');
    const upload = send(clerk, stock, 'Sku,Qty,Price\na,1,2.50\n');
    await expect.poll(() => signalWorkers(server, 'SIGSTOP'), { interval: 1 }).toBe(1);
    await revoke(admin, granted).finally(() => signalWorkers(server, 'SIGCONT'));
    expect([(await upload).status, await stock.count()]).toEqual([404, 0]);
    expect((await admin.list('/uploads/batches')).total).toBe(0);
  });

  test('gives no preview that was still waiting for its turn', async () => {
    const admin = await (await ownServer({ MAX_CONCURRENT_QUERIES: '1' })).admin();
    const leaver = await newUser(admin, { role: 'admin' });
    const { id } = await newReport(admin, ENDLESS);
    const run = await leaver.ok('POST', `/reports/instant/${id}/execute`, MARCH);
    const preview = leaver.post('/reports/preview', { query: 'SELECT 1' });
    const previews = () => admin.list('/audit/events', { filter: { type: 'QueryPreviewed' } });
    await expect.poll(async () => (await previews()).total).toBe(1);
    await admin.ok('PUT', `/admin/users/${leaver.user.id}`, { isActive: false });
    await admin.ok('POST', `/reports/executions/${run.id}/cancel`);
    expect((await preview).status).toBe(401);
  });
});

test('no mail starts after SIGTERM, even with a request open, and the rest go once after the restart', async ({
  onTestFinished,
}) => {
  let letGo = () => {};
  const held = new Promise<void>((resolve) => (letGo = resolve));
  const smtp = await startSmtp({ onMessage: () => held });
  onTestFinished(() => smtp.stop());
  const server = await smallServer({ SMTP_URL: smtp.url, SHUTDOWN_SECONDS: '4' });
  const admin = await server.admin();
  const address = newAddress();
  const report = await newAutoMail(admin, { mailTo: [address] });
  const ids = [];
  while (ids.length < 40)
    ids.push((await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH)).id);
  await expect.poll(() => smtp.messages.length).toBe(3);
  await halfSent(admin, 'POST /api/reports/instant', { name: 'Never finished' });
  await begun(admin);

  const exit = server.halt('SIGTERM');
  await expect.poll(() => server.output()).toContain('Stopping');
  letGo();
  expect([await exit, smtp.messages.length]).toEqual([0, 3]);

  await server.resume();
  for (const id of ids) expect((await deliveryWhen(admin, id)).status).toBe('sent');
  expect(smtp.messagesTo(address)).toHaveLength(40);
});
