import { createHmac } from 'node:crypto';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { entriesOf, linesOf, newPath } from '../harness/archives.ts';
import type { Client } from '../harness/client.ts';
import { newAutoMail, runNow } from '../harness/mail.ts';
import { almanac } from '../harness/process.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { type HttpReceiver, startHttpReceiver } from '../stack/http-receiver.ts';
import { type OpenSsh, OPENSSH_PROGRAMS, startOpenSsh } from '../stack/openssh.ts';
import { describeWith } from '../stack/skip.ts';

const describeSftp = await describeWith(...OPENSSH_PROGRAMS);

const PATH = '/admin/destinations';
const exportDir = temporaryFolder();

let server: Server;
let admin: Client;
let receiver: HttpReceiver;

beforeAll(async () => {
  receiver = await startHttpReceiver();
  server = await startServer({ env: { EXPORT_DIR: exportDir, LOG_LEVEL: 'debug' } });
  admin = await server.admin();
});
afterAll(() => Promise.all([server?.stop(), receiver?.stop()]));

const add = (fields: object) => admin.ok('POST', PATH, fields);
const edit = ({ id }, fields: object) => admin.put(`${PATH}/${id}`, fields);
const tryOut = ({ id }, by = admin) => by.ok('POST', `${PATH}/${id}/test`);

async function sentencesOn({ id }): Promise<string[]> {
  const { events } = await admin.list('/audit/events', { filter: { resourceId: id } });
  return events.map(({ summary }) => summary).reverse();
}

async function healthOf({ name }) {
  const { details } = await admin.ok('GET', '/admin/system-health');
  return details.find((probe) => probe.name === `Destination ${name}`);
}

function vaultKeys(): string[] {
  const db = new Sqlite(join(server.dataDir, 'state.sqlite'));
  try {
    return db.prepare<[], string>(`SELECT key FROM entries WHERE space = 'vault'`).pluck().all();
  } finally {
    db.close();
  }
}

function expectLastSignedWith(secret: string): void {
  const { headers, body } = receiver.requests.at(-1);
  const signature = createHmac('sha256', secret).update(body).digest('hex');
  expect(headers['x-hub-signature-256']).toBe(`sha256=${signature}`);
}

test('a folder is tested, has a place in health, and stays while a report uses it', async () => {
  expect(await admin.ok('GET', '/admin/system-health')).not.toHaveProperty('destinations');
  const folder = await add({ name: 'Share', type: 'folder', path: 'finance/close' });
  expect(await tryOut(folder)).toMatchObject({ ok: true, error: null });
  expect(readdirSync(join(exportDir, 'finance/close'))).toEqual([]);
  expect(await healthOf(folder)).toMatchObject({ tile: 'destinations', status: 'healthy' });

  mkdirSync(join(exportDir, 'taken'));
  writeFileSync(join(exportDir, 'taken/file'), '');
  expect((await edit(folder, { path: 'taken/file' })).body).toMatchObject({ lastTest: null });
  const { ok, error } = await tryOut(folder);
  expect(ok).toBe(false);
  expect((await healthOf(folder)).status).not.toBe('healthy');
  expect((await admin.get('/readyz')).status).toBe(200);

  const destinations = [{ destinationId: folder.id, formats: ['csv'] }];
  const report = await newAutoMail(admin, { name: 'Close', destinations });
  expect(await admin.delete(`${PATH}/${folder.id}`)).toMatchObject({
    status: 409,
    body: { message: 'This destination is still in use by: Close' },
  });
  await admin.ok('DELETE', `/reports/auto-mail/${report.id}`);
  await admin.ok('DELETE', `${PATH}/${folder.id}`);
  expect(await sentencesOn(folder)).toEqual([
    'admin created the destination "Share"',
    'admin tested the destination "Share", and it worked',
    'admin changed the path of the destination "Share"',
    `admin tested the destination "Share", and it failed: ${error}`,
    'admin deleted the destination "Share"',
  ]);
});

test('bad settings are refused by field, and leave nothing in the vault', async () => {
  const { url } = receiver;
  const chat = await add({ name: 'Taken', type: 'teams', url });
  const before = vaultKeys();
  const cases: [object, string][] = [
    [{ type: 'ftp' }, 'type'],
    [{ type: 'folder', path: '../elsewhere' }, 'path'],
    [{ type: 'slack' }, 'url'],
    [{ type: 'slack', url, password: 'x' }, 'password'],
    [{ type: 'webhook', url }, 'secret'],
    [
      { type: 's3', url: `${url}/bucket`, region: 'us-east-1', accessKeyId: 'a' },
      'secretAccessKey',
    ],
    [{ type: 'slack', url, name: 'TAKEN' }, 'name'],
  ];
  for (const [fields, field] of cases) {
    const { body } = await admin.post(PATH, { name: 'Bad', ...fields });
    expect(Object.keys(body.errors), JSON.stringify(fields)).toEqual([field]);
  }
  expect((await edit(chat, { type: 'slack' })).body.errors).toHaveProperty('type');
  expect((await edit(chat, { url: `${chat.url}more` })).body.message).toMatch(/whole URL/);
  expect(vaultKeys()).toEqual(before);
});

test('health posts nothing to a chat, and tells of a test or a delivery that failed', async () => {
  const chat = await add({ name: 'Sales', type: 'slack', url: `${receiver.url}/sales` });
  const posted = () => receiver.requests.filter(({ path }) => path === '/sales').length;
  expect((await healthOf(chat)).status).toBe('healthy');
  expect(posted()).toBe(0);

  receiver.answer({ status: 404, body: 'no_service' }, 1);
  const send = () => admin.post(`${PATH}/${chat.id}/test`, {}, { 'idempotency-key': 'once' });
  const { body } = await send();
  expect(body).toMatchObject({ ok: false, error: expect.any(String) });
  expect((await send()).body).toEqual(body);
  expect(await healthOf(chat)).toMatchObject({
    status: 'warning',
    message: `The latest test failed: ${body.error}`,
  });
  expect(posted()).toBe(1);

  const report = await newAutoMail(admin, {
    name: 'Stock',
    destinations: [{ destinationId: chat.id }],
  });
  receiver.answer({ status: 404, body: 'no_service' }, 1);
  await runNow(admin, report);
  await expect
    .poll(() => healthOf(chat))
    .toMatchObject({
      status: 'warning',
      message: expect.stringContaining('The latest delivery, of "Stock", failed: '),
    });
  await tryOut(chat);
  expect((await healthOf(chat)).status).toBe('healthy');
});

test('an edit keeps a secret, but not for another server, and erases one that it replaces', async ({
  onTestFinished,
}) => {
  const other = await startHttpReceiver();
  onTestFinished(() => other.stop());
  const before = vaultKeys();
  const own = () => vaultKeys().filter((key) => !before.includes(key));
  const url = `${receiver.url}/hook?code=T0KEN`;
  const hook = await add({ name: 'ERP', type: 'webhook', url, secret: 'first' });
  const first = own();
  expect(hook).toMatchObject({ url: `${receiver.url}/hook?…`, stored: ['secret'] });

  expect((await edit(hook, { ...hook, secret: '' })).body).toEqual(hook);
  await edit(hook, { url: `${receiver.url}/moved` });
  await tryOut(hook);
  expect(receiver.requests.at(-1).path).toBe('/moved');
  expectLastSignedWith('first');
  expect(own()).toHaveLength(1);
  expect(own()).not.toEqual(first);

  expect((await edit(hook, { url: other.url })).body.errors).toEqual({
    secret: 'The URL names another server, so enter the signing secret again',
  });
  await edit(hook, { url: other.url, secret: 'second' });
  expect((await tryOut(hook)).ok).toBe(true);
  expect(other.requests).toHaveLength(1);
  expect(await sentencesOn(hook)).toContain(
    'admin changed the URL and secret of the destination "ERP"',
  );

  await admin.ok('DELETE', `${PATH}/${hook.id}`);
  expect(own()).toEqual([]);
});

test("a command's digest does not depend on a secret", async () => {
  const send = (token: string, name = 'Digest') => {
    const body = { name, type: 'webhook', url: `${receiver.url}/?t=${token}`, secret: token };
    return admin.post(PATH, body, { 'idempotency-key': 'digest' });
  };
  const { body } = await send('one');
  expect((await send('two')).body).toEqual(body);
  expect((await send('one', 'Another')).body.code).toBe('idempotency_key_reused');
});

describeSftp('an SFTP server', () => {
  let sshd: OpenSsh;
  beforeAll(async () => void (sshd = await startOpenSsh()));
  afterAll(() => sshd?.stop());

  const signIns = () => sshd.log().match(/(Accepted|Failed) (password|publickey)/g) ?? [];

  test('gets no sign-in until its host key is confirmed, or once that has changed', async () => {
    const { url, password } = sshd.settings('in');
    const bank = await add({ name: 'Bank', type: 'sftp', url, password });
    const first = await tryOut(bank);
    expect(first).toMatchObject({ ok: false, pinnedHostKey: null, version: 1 });
    expect(Object.values(sshd.hostKeys).map(({ fingerprint }) => fingerprint)).toContain(
      first.hostKey,
    );
    expect(await healthOf(bank)).toMatchObject({ status: 'error', message: first.error });

    const formerKey = `SHA256:${'A'.repeat(43)}`;
    await edit(bank, { hostKey: formerKey });
    expect(await tryOut(bank)).toMatchObject({
      ok: false,
      hostKey: first.hostKey,
      pinnedHostKey: formerKey,
    });
    expect(signIns()).toEqual([]);

    await edit(bank, { hostKey: first.hostKey });
    expect(await tryOut(bank)).toMatchObject({ ok: true, hostKey: null });
    expect(await sentencesOn(bank)).toEqual([
      'admin created the destination "Bank"',
      'admin tested the destination "Bank", and was shown its host key to confirm',
      'admin confirmed the host key of the destination "Bank"',
      expect.stringContaining("it failed: The server's host key has changed"),
      'admin accepted a new host key for the destination "Bank"',
      'admin tested the destination "Bank", and it worked',
    ]);

    const elsewhere = `sftp://reports@${new URL(receiver.url).host}/in`;
    expect((await edit(bank, { url: elsewhere })).body.errors).toHaveProperty('password');
    expect((await edit(bank, { url: elsewhere, password: 'new' })).body.hostKey).toBeNull();
    await admin.ok('DELETE', `${PATH}/${bank.id}`);
  });

  test('is known by any of its keys, of which only the fingerprint is kept', async () => {
    const { line, fingerprint } = sshd.hostKeys.rsa;
    const made = await add({ ...sshd.settings('in'), name: 'RSA', hostKey: `files ${line}` });
    expect(made.hostKey).toBe(fingerprint);
    expect((await edit(made, { hostKey: `3072 ${fingerprint} files (RSA)` })).body).toEqual(made);
    const { body } = await edit(made, { privateKey: sshd.privateKey });
    expect(body.stored).toEqual(['privateKey']);
    expect(await tryOut(made)).toMatchObject({ ok: true, hostKey: null });
    await admin.ok('DELETE', `${PATH}/${made.id}`);
  });

  test('is not asked again by health after it has refused the password', async () => {
    const wrong = await add({ ...sshd.settings('in'), name: 'Wrong', password: 'not this one' });
    const refusals = () => signIns().filter((line) => line === 'Failed password').length;
    expect((await healthOf(wrong)).status).toBe('error');
    expect((await healthOf(wrong)).status).toBe('error');
    await expect.poll(refusals).toBe(1);
    await admin.ok('DELETE', `${PATH}/${wrong.id}`);
  });
});

test('no secret is in an answer, the log or a backup, and a restore brings them back', async ({
  onTestFinished,
}) => {
  const { url } = receiver;
  const keys = { region: 'us-east-1', accessKeyId: 'id', secretAccessKey: 'S3CRET-1' };
  const all = [
    { type: 'sftp', url: `sftp://ann@${new URL(url).host}/in`, password: 'S3CRET-2' },
    { type: 's3', url: `${url}/bucket`, ...keys },
    { type: 'slack', url: `${url}/services/S3CRET-3` },
    { type: 'teams', url: `${url}/run?sig=S3CRET-4` },
    { type: 'webhook', url: `${url}/in/S3CRET-5?code=S3CRET-6`, secret: 'S3CRET-7' },
  ];
  const made = await Promise.all(all.map((fields) => add({ name: `A ${fields.type}`, ...fields })));
  const hook = made.at(-1);
  // An error page often quotes the address that was asked for.
  receiver.answer(({ path }) => ({ status: 403, body: `No access to ${path}` }), 4);
  const answers = [made];
  for (const each of made.slice(1)) answers.push(await tryOut(each));
  for (const path of [PATH, '/admin/system-health', '/audit/events', '/admin/logs'])
    answers.push(await admin.ok('GET', path));

  const archive = newPath();
  await almanac(['backup', archive], server.env);
  const entries = await entriesOf(archive);
  const events = linesOf(entries, 'events/').join();
  expect(events).toContain('DestinationTested');
  expect(events).not.toContain(new URL(url).hostname);
  for (const text of [JSON.stringify(answers), server.output(), [...entries.values()].join()])
    expect(text).not.toContain('S3CRET');

  async function restored(options: string[], env: object): Promise<Client> {
    const settings = { SECRET_KEY: server.env.SECRET_KEY, DATA_DIR: newPath('data'), ...env };
    await almanac(['restore', archive, ...options], settings);
    const copy = await startServer({ env: settings });
    onTestFinished(() => copy.stop());
    return copy.admin();
  }

  const sameKey = await restored([], {});
  expect((await tryOut(hook, sameKey)).ok).toBe(true);
  expect(receiver.requests.at(-1).path).toBe('/in/S3CRET-5?code=S3CRET-6');
  expectLastSignedWith('S3CRET-7');
  const withoutExportDir = await sameKey.post(PATH, { name: 'Off', type: 'folder', path: 'a' });
  expect(withoutExportDir.body.errors.path).toMatch(/EXPORT_DIR is not set/);

  const newKey = await restored(['--new-key'], { SECRET_KEY: 'n'.repeat(32) });
  const path = `${PATH}/${hook.id}`;
  expect(await newKey.ok('PUT', path, { name: 'Renamed' })).toMatchObject({
    needsSettings: true,
    url: null,
    stored: [],
  });
  expect((await tryOut(hook, newKey)).error).toMatch(/lost with the old SECRET_KEY/);
  await newKey.ok('PUT', path, { url, secret: 'anew' });
  await tryOut(hook, newKey);
  expectLastSignedWith('anew');
});
