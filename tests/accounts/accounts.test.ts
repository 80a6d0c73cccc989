import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  type Client,
  clientFor,
  newUser,
  signIn,
  USER_PASSWORD,
  userFields,
  withQuery,
} from '../harness/client.ts';
import { almanac, crashAfter, spawnServer } from '../harness/process.ts';
import { type Server, startServer } from '../harness/server.ts';
import { startSmtp } from '../stack/smtp.ts';

let smtp: Awaited<ReturnType<typeof startSmtp>>;
let server: Server;
let admin: Client;
let anyone: Client;

beforeAll(async () => {
  smtp = await startSmtp();
  server = await startServer({
    env: { SMTP_URL: smtp.url, PUBLIC_URL: 'https://reports.example.com' },
  });
  admin = await server.admin();
  anyone = server.anonymous;
});
afterAll(() => Promise.all([server.stop(), smtp.stop()]));

const login = (username, password) => anyone.post('/auth/login', { username, password });
const tokenIn = (text) =>
  /https:\/\/reports\.example\.com\/reset-password\?token=([\w-]+)/.exec(text)[1];

async function mailedToken(address, count = 1) {
  await expect.poll(() => smtp.messagesTo(address)).toHaveLength(count);
  return tokenIn(smtp.messagesTo(address).at(-1).text);
}

describe('signing in', () => {
  it('gives a token that lives until logout', async () => {
    const user = await newUser(admin);
    const { body } = await user.get('/auth/verify');
    expect(body.user).toMatchObject({
      id: body.user.userId,
      role: 'user',
      lastLogin: expect.any(String),
    });
    expect(JSON.stringify(body)).not.toMatch(/argon2|credential|user-password/);
    expect((await user.post('/auth/logout')).status).toBe(204);
    expect((await user.get('/auth/verify')).status).toBe(401);
  });

  it('answers a wrong password and an unknown name alike', async () => {
    const [wrong, unknown] = [
      await login('admin', 'nope-nope'),
      await login('nobody', 'nope-nope'),
    ];
    expect([wrong.status, unknown.status]).toEqual([401, 401]);
    expect(wrong.body).toEqual(unknown.body);
    expect((await login('', '')).body.errors).toEqual({
      username: 'Username is required',
      password: 'Password is required',
    });
    expect((await login({ $ne: '' }, 'x')).status).toBe(400);
  });

  it('allows ten wrong guesses, even side by side, and leaves other accounts alone', async () => {
    const { user } = await newUser(admin);
    const guesses = await Promise.all(
      Array.from({ length: 14 }, () => login(user.username, 'a-guess')),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    const refused = await anyone.post(
      '/auth/login',
      { username: user.username.toUpperCase(), password: USER_PASSWORD },
      { 'x-forwarded-for': '203.0.113.9' },
    );
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    await expect(server.admin()).resolves.toBeDefined();
  });

  it('ends with a deactivation, and does not come back with the account', async () => {
    const user = await newUser(admin);
    await admin.ok('PUT', `/admin/users/${user.user.id}`, { isActive: false });
    expect((await user.get('/auth/verify')).status).toBe(401);
    expect(await login(user.user.username, USER_PASSWORD)).toMatchObject({
      status: 403,
      body: { message: 'User account is deactivated. Please contact administrator.' },
    });
    expect((await login(user.user.username, 'wrong-one')).status).toBe(401);
    await admin.ok('PUT', `/admin/users/${user.user.id}`, { isActive: true });
    expect((await user.get('/auth/verify')).status).toBe(401);
    expect((await login(user.user.username, USER_PASSWORD)).status).toBe(200);
  });
});

describe('registration', () => {
  it('ignores the role that is sent, and waits for approval', async () => {
    const fields = userFields({ role: 'admin', isActive: true, isAuditor: true });
    const { status, body } = await anyone.post('/auth/register', fields);
    expect(status).toBe(201);
    expect(body.user).toMatchObject({
      role: 'user',
      isActive: false,
      isAuditor: false,
      awaitsApproval: true,
    });
    expect(await login(fields.username, fields.password)).toMatchObject({
      status: 403,
      body: { code: 'awaits_approval' },
    });
    await admin.ok('PUT', `/admin/users/${body.user.id}`, { isActive: true });
    expect((await login(fields.username, fields.password)).status).toBe(200);
  });

  it('mails a link when no password is given', async () => {
    const fields = userFields({ password: undefined });
    const { user } = await anyone.ok('POST', '/auth/register', fields);
    await anyone.ok('POST', '/auth/reset-password', {
      token: await mailedToken(fields.email),
      password: 'chosen-later',
    });
    await admin.ok('PUT', `/admin/users/${user.id}`, { isActive: true });
    expect((await login(fields.username, 'chosen-later')).status).toBe(200);
  });

  it('gives one account to eight simultaneous requests for a name, whatever its case', async () => {
    const names = ['sam', 'Sam', 'SAM', 'sAm', 'saM', 'SAm', 'ｓａｍ', ' sam '];
    const answers = await Promise.all(
      names.map((username) => anyone.post('/auth/register', userFields({ username }))),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([201, ...Array(7).fill(409)]);
    expect(answers.find(({ status }) => status === 409).body.errors).toEqual({
      username: 'Username already exists',
    });
  });
});

describe('passwords', () => {
  it('resets through a mailed link that works once and ends other sign-ins', async () => {
    const user = await newUser(admin);
    const known = await anyone.post(
      '/auth/forgot-password',
      { email: user.user.email.toUpperCase() },
      { 'x-forwarded-host': 'evil.example' },
    );
    const unknown = await anyone.post('/auth/forgot-password', { email: 'nobody@example.com' });
    expect([known.status, known.body]).toEqual([202, unknown.body]);
    const token = await mailedToken(user.user.email);

    const short = await anyone.post('/auth/reset-password', { token, password: '12345' });
    expect(short.body.message).toBe('Password must be at least 6 characters long');
    const tries = await Promise.all(
      [1, 2].map(() => anyone.post('/auth/reset-password', { token, password: 'brand-new' })),
    );
    expect(tries.map(({ status }) => status).sort()).toEqual([204, 400]);
    expect((await user.get('/auth/verify')).status).toBe(401);
    expect((await login(user.user.username, 'brand-new')).status).toBe(200);
    expect(server.output()).not.toMatch(new RegExp(`${token}|${user.token}|brand-new`));
  });

  it('throttles reset mails, and refuses an address without @', async () => {
    const statuses = [];
    for (let n = 0; n < 6; n++)
      statuses.push(
        (await anyone.post('/auth/forgot-password', { email: 'flood@example.com' })).status,
      );
    expect(statuses).toEqual([202, 202, 202, 202, 202, 429]);
    const key = { 'idempotency-key': 'refused' };
    const again = () => anyone.post('/auth/forgot-password', { email: 'flood@example.com' }, key);
    expect([(await again()).status, (await again()).status]).toEqual([429, 429]);
    expect((await anyone.post('/auth/forgot-password', { email: 'flood' })).body.message).toBe(
      'Please enter a valid email address',
    );
  });

  it("changes one's own, keeping this sign-in and ending other sign-ins and links", async () => {
    const here = await newUser(admin);
    const there = await signIn(server.url, here.user.username, USER_PASSWORD);
    await admin.ok('POST', `/admin/users/${here.user.id}/reset-link`);
    const token = await mailedToken(here.user.email);

    const wrong = await here.post('/auth/change-password', {
      currentPassword: 'not-it',
      password: 'changed',
    });
    expect([wrong.status, Object.keys(wrong.body.errors)]).toEqual([400, ['currentPassword']]);
    await here.ok('POST', '/auth/change-password', {
      currentPassword: USER_PASSWORD,
      password: 'changed',
    });
    expect([
      (await here.get('/auth/verify')).status,
      (await there.get('/auth/verify')).status,
    ]).toEqual([200, 401]);
    expect(
      (await anyone.post('/auth/reset-password', { token, password: 'too-late' })).status,
    ).toBe(400);
  });

  it('never passes another password for a repeat of the request that set one', async () => {
    const { id, username, email } = await admin.ok('POST', '/admin/users', userFields());
    const key = { 'idempotency-key': id };
    async function statuses(send) {
      const answers = [await send('first-one'), await send('first-one'), await send('other-one')];
      return answers.map(({ status }) => status);
    }
    const edit = (password) =>
      admin.send('PUT', `/admin/users/${id}`, { firstName: 'Renamed', password }, key);
    expect(await statuses(edit)).toEqual([200, 200, 409]);

    await admin.ok('POST', `/admin/users/${id}/reset-link`);
    const token = await mailedToken(email);
    const reset = (password) => anyone.post('/auth/reset-password', { token, password }, key);
    expect(await statuses(reset)).toEqual([204, 204, 409]);
    expect((await login(username, 'first-one')).status).toBe(200);
  });

  it('prints a link on the command line, while the server runs', async () => {
    const { user } = await newUser(admin);
    const { stdout } = await almanac(['reset-password', user.username], server.env);
    await anyone.ok('POST', '/auth/reset-password', {
      token: tokenIn(stdout),
      password: 'from-the-shell',
    });
    expect((await login(user.username, 'from-the-shell')).status).toBe(200);
  });
});

describe('user management', () => {
  it.each([
    [{ lastName: ' ' }, 400, 'All fields are required'],
    [{ password: undefined }, 400, 'All fields are required'],
    [{ password: '12345' }, 400, 'Password must be at least 6 characters long'],
    [{ email: 'no-at-sign' }, 400, 'Please enter a valid email address'],
    [{ username: 'ad\u200bmin' }, 400, 'username holds an invisible character'],
    [{ username: 'ADMIN' }, 409, 'Username already exists'],
    [{ email: 'Admin@Localhost' }, 409, 'Email already exists'],
  ])('refuses a new user with %j', async (fields, status, message) => {
    expect(await admin.post('/admin/users', userFields(fields))).toMatchObject({
      status,
      body: { message },
    });
  });

  it('edits the given fields, keeps a blank password, and refuses a stale version', async () => {
    const { user } = await newUser(admin);
    const path = `/admin/users/${user.id}`;
    const edited = await admin.ok('PUT', path, {
      ...user,
      id: 'USR9999',
      firstName: 'Renamed',
      password: '',
    });
    expect(edited).toMatchObject({ id: user.id, firstName: 'Renamed', version: 2 });
    expect((await admin.ok('PUT', path, { firstName: 'Renamed' })).version).toBe(2);
    expect(await admin.put(path, { lastName: 'Late', version: 1 })).toMatchObject({
      status: 409,
      body: { code: 'stale_version' },
    });
    expect((await admin.put(path, { email: '' })).body.message).toBe(
      'All fields except password are required',
    );
    expect((await admin.put(path, { username: 'Admin' })).body.message).toBe(
      'Username already exists',
    );
    expect((await login(user.username, USER_PASSWORD)).status).toBe(200);
  });

  it("frees a deleted user's name but not their number, and ends their sign-in", async () => {
    const user = await newUser(admin);
    await admin.ok('DELETE', `/admin/users/${user.user.id}`);
    expect((await user.get('/auth/verify')).status).toBe(401);
    const again = await admin.ok(
      'POST',
      '/admin/users',
      userFields({ username: user.user.username }),
    );
    expect(Number(again.id.slice(3))).toBe(Number(user.user.id.slice(3)) + 1);
    expect((await admin.list('/admin/users', { filter: { q: user.user.id } })).total).toBe(0);
  });

  it('has its effect once for a repeated Idempotency-Key, also after a crash', async () => {
    const fields = userFields();
    const create = (body) => admin.post('/admin/users', body, { 'idempotency-key': 'once' });
    const answers = await crashAfter(server, () => Promise.all([create(fields), create(fields)]));
    answers.push(await create(Object.fromEntries(Object.entries(fields).reverse())));
    expect(answers.map(({ status, body }) => [status, body.id])).toEqual(
      Array(3).fill([201, answers[0].body.id]),
    );
    expect((await create({ ...fields, firstName: 'Other' })).status).toBe(409);
    expect((await create({ ...fields, password: 'another-one' })).status).toBe(409);
  });

  it('filters, sorts and pages, and refuses what it cannot filter by', async () => {
    for (const firstName of ['émile', 'Bo', 'al'])
      await admin.ok('POST', '/admin/users', userFields({ firstName, lastName: 'Ørsted 100%' }));
    const page = await admin.get(
      withQuery('/admin/users', {
        filter: { q: 'øRSTED 0%' },
        sort: ['name', 'ASC'],
        range: [1, 2],
      }),
    );
    expect(page.body.users.map((user) => user.firstName)).toEqual(['Bo', 'émile']);
    expect([page.body.total, page.headers.get('content-range')]).toEqual([3, 'users 1-2/3']);
    for (const query of [
      { filter: { colour: 'red' } },
      { filter: '{' },
      { filter: { role: { $ne: 1 } } },
      { sort: ['credentialId', 'ASC'] },
      { range: [5, 1] },
    ]) {
      const { status, body } = await admin.get(withQuery('/admin/users', query));
      expect([status, Object.keys(body.errors)]).toEqual([400, Object.keys(query)]);
    }
  });

  it('keeps the last active admin, even when two demote each other at once', async () => {
    const own = `/admin/users/${admin.user.id}`;
    expect((await admin.delete(own)).body.message).toBe('You cannot delete your own account');
    for (const change of [{ role: 'user' }, { isActive: false }])
      expect((await admin.put(own, change)).body.code).toBe('last_admin');

    const other = await newUser(admin, { role: 'admin' });
    const answers = await Promise.all([
      admin.put(`/admin/users/${other.user.id}`, { role: 'user' }),
      other.put(own, { role: 'user' }),
    ]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 403]);
    const survivor = answers[0].status === 200 ? admin : other;
    expect((await survivor.ok('GET', '/admin/user-stats')).admins).toBe(1);
  });
});

describe('a new installation without ADMIN_PASSWORD', () => {
  it('prints a link for the first admin, and obeys REGISTRATION', async ({ onTestFinished }) => {
    const env = {
      ADMIN_PASSWORD: '',
      SECRET_KEY: '',
      PUBLIC_URL: 'https://reports.example.com',
      REGISTRATION: 'closed',
      MAX_REGISTRATIONS: '2',
    };
    const fresh = await spawnServer({ env });
    onTestFinished(() => fresh.stop());
    const visitor = clientFor(fresh.url);
    expect(
      (await visitor.post('/auth/login', { username: 'admin', password: 'admin123' })).status,
    ).toBe(401);
    await visitor.ok('POST', '/auth/reset-password', {
      token: tokenIn(fresh.output()),
      password: 'first-admin',
    });
    expect((await visitor.post('/auth/register', userFields())).status).toBe(403);

    expect(await fresh.halt('SIGTERM')).toBe(0);
    await fresh.resume({ REGISTRATION: 'open' });
    expect(fresh.output().match(/reset-password\?token/g)).toHaveLength(1);
    expect((await visitor.signIn('admin', 'first-admin')).user.role).toBe('admin');
    expect((await visitor.ok('POST', '/auth/register', userFields())).user.isActive).toBe(true);
    await visitor.ok('POST', '/auth/register', userFields());
    expect((await visitor.post('/auth/register', userFields())).status).toBe(429);
  });
});
