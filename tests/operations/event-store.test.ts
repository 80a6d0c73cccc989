/** The whole product on the stand-in for EventStoreDB, when that cuts reads short or denies access. */
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { newPath } from '../harness/archives.ts';
import { almanac } from '../harness/process.ts';
import { startServer } from '../harness/server.ts';
import { makeCertificate } from '../stack/certificate.ts';
import { startStandIn } from '../stack/eventstore.ts';
import { newMongoDatabase, sharedKafka } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';

const USER = { name: 'almanac', password: 'right', isAdmin: true };
const ENDED_EARLY = 'EventStoreDB ended a read early';

const describeServices = await describeWith('mongodb', 'kafka', 'openssl');

describeServices('Almanac on an EventStoreDB', () => {
  let standIn, server, admin;

  beforeAll(async () => {
    const tls = await makeCertificate();
    standIn = await startStandIn({ tls });
    standIn.setUser(USER);
    const authority = newPath('ca.pem');
    writeFileSync(authority, tls.cert);
    const env = {
      EVENTSTORE_URL: `${standIn.url.replace('//', '//almanac:right@')}&tlsCAFile=${authority}`,
      MONGODB_URL: await newMongoDatabase(),
      KAFKA_BROKERS: (await sharedKafka()).url,
      KAFKA_TOPIC: `almanac.${randomUUID()}`,
    };
    server = await startServer({ env });
    admin = await server.admin();
  });
  afterEach(() => {
    standIn.cutReads(null);
    standIn.setUser(USER);
  });
  afterAll(async () => {
    await server?.stop();
    await standIn?.stop();
  });

  test('that cuts reads of the log makes no backup, verdict or read models of a part', async () => {
    standIn.cutReads({ of: 'all', direction: 'forwards', after: 1 });
    const file = newPath();
    for (const command of [['backup', file], ['audit', 'verify'], ['rebuild']]) {
      expect(await almanac(command, server.env)).toMatchObject({
        code: 1,
        output: expect.stringContaining(ENDED_EARLY),
      });
    }
    expect(existsSync(file)).toBe(false);
  });

  test('that cuts reads of streams lets nobody in on what was known before', async () => {
    standIn.cutReads({ of: 'stream', after: 0 });
    expect(await admin.get('/admin/users')).toMatchObject({
      status: 503,
      body: { message: ENDED_EARLY },
    });
  });

  test.each([
    [{ isAdmin: false }, 'Almanac needs a user in the $admins group'],
    [{ password: 'changed' }, 'wrong user name or password'],
  ])('whose user becomes %o says so, and recovers', async (change, why) => {
    const message = `EventStoreDB: access denied (${why})`;
    standIn.setUser({ ...USER, ...change });
    expect(await admin.get('/readyz')).toMatchObject({ status: 503, body: { message } });
    // With a wrong password nobody can be authorised, so the answer itself names the cause.
    expect(String((await admin.get('/admin/system-health')).bytes)).toContain(message);
    expect(await almanac(['start'], { ...server.env, PORT: '0' })).toMatchObject({
      code: 1,
      output: expect.stringContaining(`almanac: ${message}`),
    });
    standIn.setUser(USER);
    expect((await admin.get('/readyz')).status).toBe(200);
  });
});
