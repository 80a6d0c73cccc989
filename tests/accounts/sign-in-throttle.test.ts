import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client, USER_PASSWORD, userFields } from '../harness/client.ts';
import { almanac, crashAfter } from '../harness/process.ts';
import { type Server, startServer } from '../harness/server.ts';

const WRONG = 'a-wrong-guess';

let server: Server;
let admin: Client;
let addresses = 0;

beforeAll(async () => {
  const env = {
    TRUST_PROXY: '1',
    MAX_FAILED_SIGN_INS: '3',
    MAX_FAILED_USERNAMES: '4',
    MAX_WAITING_PASSWORDS: '24',
    NODE_OPTIONS: '--max-old-space-size=512',
  };
  server = await startServer({ env });
  admin = await server.admin();
});
afterAll(() => server?.stop());

/** A client behind the proxy, with an address of its own. */
function newPlace(address = `2001:db8:${++addresses}::1`) {
  const login = (username: string, password: string) =>
    server.anonymous.post('/auth/login', { username, password }, { 'x-forwarded-for': address });
  const status = async (username: string, password = USER_PASSWORD) =>
    (await login(username, password)).status;
  /** Tries a wrong password on all the names at once. */
  const spray = async (names: string[]) =>
    (await Promise.all(names.map((name) => status(name, WRONG)))).sort();
  return { address, login, status, spray };
}

const times = <T>(length: number, make: (n: number) => T) =>
  Array.from({ length }, (_, n) => make(n));
const strangers = (count: number) => times(count, () => userFields().username);
const newAccount = () => admin.ok('POST', '/admin/users', userFields());

async function resetThroughLink(username: string, password: string) {
  const { stdout } = await almanac(['reset-password', username], server.env);
  const token = /token=([\w-]+)/.exec(stdout)![1];
  await server.anonymous.ok('POST', '/auth/reset-password', { token, password });
}

function counters(): number {
  const db = new Sqlite(join(server.dataDir, 'state.sqlite'));
  const sums = db.prepare('SELECT count(*) + total(count) FROM counters').pluck().get();
  db.close();
  return sums as number;
}

describe('one password on many usernames', () => {
  it('is stopped at the limit, also side by side, and then stores nothing', async () => {
    const place = newPlace();
    expect(await place.spray(strangers(7))).toEqual([401, 401, 401, 401, 429, 429, 429]);
    const { username } = await newAccount();
    const stored = counters();
    const refused = await place.login(username, USER_PASSWORD);
    expect(refused.body.message).toMatch(/^Too many usernames .* \(the limit is 4\)/);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect(await place.spray(strangers(50))).toEqual(Array(50).fill(429));
    expect(counters()).toBe(stored);
    expect(server.output()).toMatch(/Sign-ins from 2001:db8:\S+ are throttled/);

    expect(await newPlace(place.address.replace('::1', '::2')).status(username)).toBe(429);
    expect(await newPlace().status(username)).toBe(200);
  });

  it('leaves in those who have signed in from there, and does not tell who they are', async () => {
    const office = newPlace();
    const { username } = await newAccount();
    await office.status(username);
    await office.spray(strangers(4));
    const [known, unknown] = [await office.login(username, WRONG), await office.login('x', WRONG)];
    expect([known.status, known.body.message]).toEqual([429, unknown.body.message]);
    expect(await office.status(username)).toBe(200);
  });

  it('is stopped among those too', async () => {
    const office = newPlace();
    const names = (await Promise.all(times(6, newAccount))).map(({ username }) => username);
    for (const name of names) await office.status(name);
    expect(await office.spray(names.slice(1))).toEqual([401, 401, 401, 401, 429]);
    expect(await office.status(names[0])).toBe(429);
  });

  it('is not what an office does that mistypes and then signs in', async () => {
    const office = newPlace();
    for (const { username } of await Promise.all(times(6, newAccount))) {
      expect(await office.spray([username, username])).toEqual([401, 401]);
      expect(await office.status(username)).toBe(200);
    }
  });

  it("gains nothing from signing in to one's own account in between", async () => {
    const place = newPlace();
    const { username } = await newAccount();
    const statuses = [];
    for (const name of strangers(5)) {
      statuses.push(await place.status(name, WRONG));
      expect(await place.status(username)).toBe(200);
    }
    expect(statuses).toEqual([401, 401, 401, 401, 429]);
  });
});

describe('a lockout', () => {
  const lockedUntil = async (id: string) =>
    (await admin.ok('GET', `/admin/users/${id}`)).lockedUntil;

  it.each([
    ['an admin', ({ id }) => admin.ok('POST', `/admin/users/${id}/unlock`)],
    [
      'a new password',
      ({ id }) => admin.ok('PUT', `/admin/users/${id}`, { password: USER_PASSWORD }),
    ],
    ['a reset link', ({ username }) => resetThroughLink(username, USER_PASSWORD)],
  ])('is lifted by %s, at every address, and can come again', async (_by, lift) => {
    const user = await newAccount();
    const guesses = Array(4).fill(user.username);
    const [home, throttledOffice] = [newPlace(), newPlace()];
    await throttledOffice.spray(strangers(4));
    expect(await home.spray(guesses)).toEqual([401, 401, 401, 429]);
    expect(Date.parse(await lockedUntil(user.id))).toBeGreaterThan(Date.now());

    await lift(user);
    expect(await lockedUntil(user.id)).toBeNull();
    expect(await home.status(user.username)).toBe(200);
    expect(await throttledOffice.status(user.username)).toBe(200);
    expect(await throttledOffice.status('another')).toBe(429);
    expect(await home.spray(guesses)).toEqual([401, 401, 401, 429]);
  });

  it('is listed, outlives a restart and a rename, and its lifting is on record once', async () => {
    const [user, place] = [await newAccount(), newPlace()];
    const listed = async () =>
      (await admin.list('/admin/users', { filter: { lockedOut: true, q: user.id } })).users;
    await place.spray([user.username, user.username]);
    expect(await listed()).toEqual([]);
    await crashAfter(server, async () => {
      await place.spray([user.username]);
      await admin.ok('PUT', `/admin/users/${user.id}`, { username: 'renamed' });
    });
    expect(await place.status('renamed')).toBe(429);
    expect(await listed()).toMatchObject([{ id: user.id, lockedUntil: expect.any(String) }]);
    const idsFor = async (filter) =>
      (await admin.list('/admin/users', { filter })).users.map(({ id }) => id);
    expect(await idsFor({ id: ['USR0001'] })).toEqual(['USR0001']);
    expect(await idsFor({ id: ['USR0001', user.id], lockedOut: true })).toEqual([user.id]);

    const key = { 'idempotency-key': user.id };
    for (const _twice of [1, 2])
      await admin.post(`/admin/users/${user.id}/unlock`, { reason: 'Phoned' }, key);
    expect(await listed()).toEqual([]);
    const filter = { type: 'UserUnlocked', userId: user.id };
    expect((await admin.list('/audit/events', { filter })).events).toMatchObject([
      { summary: 'admin unlocked the account renamed', reason: 'Phoned' },
    ]);
    expect((await admin.post('/admin/users/USR9999/unlock')).status).toBe(404);
  });
});

describe('the queue of passwords', () => {
  const refusals = (answers) => [
    ...new Set(answers.filter(({ status }) => status === 429).map(({ body }) => body.message)),
  ];

  it('refuses a flood from many addresses, names the limit, and recovers', async () => {
    const answers = await Promise.all(strangers(300).map((name) => newPlace().login(name, WRONG)));
    expect(refusals(answers)).toContain(
      'Too many passwords are waiting to be checked (the limit is 24, from MAX_WAITING_PASSWORDS). Please try again shortly.',
    );
    await expect(server.admin()).resolves.toBeDefined();
  });

  it('keeps half of its places from any one address', async () => {
    const [{ username }, place] = [await newAccount(), newPlace()];
    const flood = Promise.all(times(150, () => place.login(username, USER_PASSWORD)));
    expect(await newPlace().status(username)).toBe(200);
    expect(refusals(await flood)).toEqual([expect.stringMatching(/this address.*limit is 12/)]);
  });
});
