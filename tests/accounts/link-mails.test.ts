import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { type Client, userFields } from '../harness/client.ts';
import { type ServerProcess, spawnServer } from '../harness/process.ts';
import { type ReceivedMail, refusal, type Smtp, startSmtp } from '../stack/smtp.ts';

let smtp: Smtp;
let server: ServerProcess;
let admin: Client;
let onMessage: ((message: ReceivedMail) => unknown) | undefined;

beforeAll(async () => {
  smtp = await startSmtp({ onMessage: async (message) => void (await onMessage?.(message)) });
  server = await spawnServer({ env: { SMTP_URL: smtp.url } });
  admin = await server.admin();
});
afterEach(async () => {
  onMessage = undefined;
  await smtp.resume();
});
afterAll(() => Promise.all([server?.stop(), smtp?.stop()]));

const newAccount = () => admin.ok('POST', '/admin/users', userFields());
const forgot = (email: string) => server.anonymous.ok('POST', '/auth/forgot-password', { email });
const tokenIn = ({ text }: ReceivedMail) => /token=([\w-]+)/.exec(text!)![1];
const logged = (text: string) => expect.poll(server.output).toContain(text);

async function reset(message: ReceivedMail): Promise<number> {
  const body = { token: tokenIn(message), password: 'brand-new' };
  return (await server.anonymous.post('/auth/reset-password', body)).status;
}

function inState<T>(work: (db: Sqlite.Database) => T): T {
  const db = new Sqlite(join(server.dataDir, 'state.sqlite'));
  try {
    return work(db);
  } finally {
    db.close();
  }
}

const waiting = () =>
  inState((db) => db.prepare(`SELECT key FROM entries WHERE space = 'link-mails'`).pluck().all());
const untilNoneWaits = () => expect.poll(waiting).toEqual([]);

/** Makes the waiting requests older. */
function age(minutes: number): void {
  const text = `UPDATE entries
    SET value = json_set(value, '$.requestedAt', (value ->> 'requestedAt') - ?)
    WHERE space = 'link-mails'`;
  inState((db) => db.prepare(text).run(minutes * 60_000));
}

it('keeps one mail for each account through a long outage and a crash', async () => {
  const [forgetful, helped, newcomer] = [await newAccount(), await newAccount(), userFields()];
  await smtp.halt();
  await forgot(forgetful.email);
  await logged(`Could not mail the password link for ${forgetful.username}`);
  const answer = await forgot(forgetful.email);
  expect(answer).toEqual(await forgot('nobody@example.com'));
  expect(answer.message).toContain('we keep trying for 60 minutes');
  await admin.ok('POST', `/admin/users/${helped.id}/reset-link`);
  age(55);
  expect(JSON.stringify(await admin.ok('GET', '/admin/system-health'))).toContain('2 waiting');
  await server.anonymous.ok('POST', '/auth/register', { ...newcomer, password: undefined });
  await server.halt();
  expect(waiting()).toHaveLength(3);
  await server.resume();
  await logged(`Could not mail the password link for ${newcomer.username}`);
  await server.halt();

  await smtp.resume();
  await server.resume();
  await untilNoneWaits();
  const files = ['', '-wal'].map((end) => readFileSync(join(server.dataDir, `state.sqlite${end}`)));
  for (const { email } of [forgetful, helped, newcomer]) {
    const messages = smtp.messagesTo(email);
    expect(messages).toHaveLength(1);
    expect(files.join() + server.output()).not.toContain(tokenIn(messages[0]));
    expect(await reset(messages[0])).toBe(204);
  }
});

it('repeats the same link after a passing refusal, and keeps it out of the log', async () => {
  const { email } = await newAccount();
  let first: ReceivedMail | undefined;
  onMessage = (message) => {
    if (first) return;
    first = message;
    throw refusal(451, `Greylisted: ${tokenIn(message)}`);
  };
  await forgot(email);
  await untilNoneWaits();
  const [second] = smtp.messagesTo(email);
  expect([second.messageId, second.text]).toEqual([first!.messageId, first!.text]);
  expect(server.output()).toContain('Greylisted: ***');
});

it('tells admins in the log of a mail that is refused, or whose time is over', async () => {
  const [gone, late] = [await newAccount(), await newAccount()];
  smtp.answer(gone.email, 550);
  smtp.answer(late.email, 451);
  await Promise.all([forgot(gone.email), forgot(late.email)]);
  await logged(`Could not mail the password link for ${late.username}`);
  age(60);
  await untilNoneWaits();
  const filter = { level: 'error', q: 'Gave up' };
  await expect
    .poll(async () => (await admin.list('/admin/logs', { filter })).logs.map((log) => log.message))
    .toEqual([
      expect.stringMatching(`${late.username}, as its 60 minutes are over: 451`),
      expect.stringMatching(`${gone.username}, which the mail server refused: 550`),
    ]);
});

it('drops a waiting mail whose link would no longer work', async () => {
  await smtp.halt();
  const changes = [{ email: 'moved@example.com' }, { password: 'replaced' }, { isActive: false }];
  for (const change of changes) {
    const { id, email } = await newAccount();
    await forgot(email);
    await admin.ok('PUT', `/admin/users/${id}`, change);
  }
  const sent = smtp.messages.length;
  await smtp.resume();
  await untilNoneWaits();
  expect(smtp.messages).toHaveLength(sent);
});

it('does not lose a request that comes while the last is being sent', async () => {
  const { email } = await newAccount();
  onMessage = () => smtp.messagesTo(email).length === 1 && forgot(email);
  await forgot(email);
  await untilNoneWaits();
  expect(smtp.messagesTo(email)).toHaveLength(2);
});

it('finishes the mail in hand on SIGTERM, and starts the next only after a restart', async () => {
  const accounts = [await newAccount(), await newAccount()];
  const counts = () => accounts.map(({ email }) => smtp.messagesTo(email).length);
  let release = () => {};
  onMessage = () => new Promise<void>((resolve) => (release = resolve));
  await forgot(accounts[0].email);
  await expect.poll(counts).toEqual([1, 0]);
  await forgot(accounts[1].email);
  const exit = server.halt('SIGTERM');
  await logged('"Stopping"');
  release();
  expect([await exit, counts()]).toEqual([0, [1, 0]]);

  onMessage = undefined;
  await server.resume();
  await untilNoneWaits();
  expect(counts()).toEqual([1, 1]);
});
