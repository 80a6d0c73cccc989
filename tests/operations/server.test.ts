import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client, clientFor } from '../harness/client.ts';
import { almanac, type ServerProcess, spawnServer } from '../harness/process.ts';
import { endOf, MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { SECRET_KEY, temporaryFolder } from '../harness/server.ts';
import { freePort } from '../stack/ports.ts';

const counting = (condition) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE ${condition}) SELECT max(i) FROM n`;

let server: ServerProcess;
let admin: Client;

beforeAll(async () => {
  server = await spawnServer({
    env: {
      METRICS_TOKEN: 'scraper',
      LOG_LEVEL: 'debug',
      MAX_QUERY_SECONDS: '1',
      TRUST_PROXY: '1',
      MAX_FAILED_SIGN_INS: '1',
    },
  });
  admin = await server.admin();
});
afterAll(() => server.stop());

describe('the command line', () => {
  it('prints its help and its version', async () => {
    const { version } = JSON.parse(
      readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
    );
    expect((await almanac(['--version'])).stdout).toBe(`${version}\n`);
    expect((await almanac(['--help'])).stdout).toMatch(/start[\s\S]*backup[\s\S]*restore/);
  });

  it.for([
    [
      'a taken port',
      ['start'],
      () => ({ PORT: server.env.PORT }),
      /Port \d+ on 127.0.0.1 is already in use/,
    ],
    [
      'a data folder in use',
      ['start'],
      () => ({ DATA_DIR: server.dataDir }),
      /Another Almanac server is already using/,
    ],
    [
      'a data folder that is a file',
      ['start'],
      () => ({ DATA_DIR: `${server.dataDir}/events.sqlite` }),
      /DATA_DIR/,
    ],
    [
      'a bad setting',
      ['start'],
      () => ({ RETAIN_DAYS: 'ever' }),
      /RETAIN_DAYS must be a whole number/,
    ],
    [
      'a role without the services',
      ['start', '--only', 'api'],
      () => ({}),
      /--only needs EVENTSTORE_URL/,
    ],
    ['a command without data', ['rebuild'], () => ({}), /There is no Almanac data in/],
    [
      'unreachable services',
      ['start'],
      async () => {
        const nowhere = `127.0.0.1:${await freePort()}`;
        return {
          EVENTSTORE_URL: `esdb://${nowhere}?tls=false`,
          MONGODB_URL: `mongodb://a:hunter2@${nowhere}/x`,
          KAFKA_BROKERS: nowhere,
          SECRET_KEY,
        };
      },
      /^(?!.*hunter2).*MongoDB is unreachable/,
    ],
  ])('gives one clear line for %s', async ([, args, env, line]: any) => {
    const { code, output } = await almanac(args, {
      PORT: '0',
      DATA_DIR: temporaryFolder(),
      ...(await env()),
    });
    expect([code, output.trimEnd().split('\n')]).toEqual([1, [expect.stringMatching(line)]]);
  });
});

describe('the server', () => {
  it.each([
    ['{"name": ', 400, 'not a valid JSON object'],
    ['{"__proto__": {"role": "admin"}}', 400, 'not a valid JSON object'],
    [`{"name": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 400, 'nested more than 20 levels'],
    [JSON.stringify({ name: 'x'.repeat(600_000) }), 413, 'MAX_JSON_BYTES'],
  ])('refuses bad body %#', async (body, status, cause) => {
    const headers = { authorization: `Bearer ${admin.token}`, 'idempotency-key': 'k' };
    const response = await fetch(`${server.url}/api/reports/instant`, {
      method: 'POST',
      body,
      headers,
    });
    expect([response.status, (await response.json()).message]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
  });

  it('stops an endless query at its time limit, and one that hoards memory', async () => {
    const endless = await runToEnd(admin, (await newReport(admin, counting('true'))).id);
    expect([endless.status, endless.errorDetail]).toEqual([
      'failed',
      expect.stringMatching(/limit of 1 second/),
    ]);
    const hoarding =
      "WITH RECURSIVE t(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM t) SELECT max(length(s)) FROM t";
    expect((await runToEnd(admin, (await newReport(admin, hoarding)).id)).status).toBe('failed');
  });

  it('sets security headers, and serves nothing outside the UI folder', async () => {
    const { headers } = await admin.get('/config');
    expect(headers.get('content-security-policy')).toMatch(
      /default-src 'self';script-src 'self';.*frame-ancestors 'none'/,
    );
    expect([
      headers.get('x-content-type-options'),
      headers.get('cache-control'),
      headers.get('access-control-allow-origin'),
    ]).toEqual(['nosniff', 'no-store', null]);
    for (const path of [
      '/assets/../../../package.json',
      '/assets/..%2f..%2fcli%2falmanac.js',
      '/api/nothing',
    ]) {
      const [response] = await once(request(server.url, { path }).end(), 'response');
      expect(response.resume().statusCode, path).toBe(404);
    }
  });

  it("believes only the last proxy's word for the client's address", async () => {
    const guess = async (from) =>
      (
        await server.anonymous.post(
          '/auth/login',
          { username: 'x', password: 'y' },
          { 'x-forwarded-for': from },
        )
      ).status;
    expect([
      await guess('203.0.113.1'),
      await guess('198.51.100.9, 203.0.113.1'),
      await guess('203.0.113.2'),
    ]).toEqual([401, 429, 401]);
  });

  it('gives metrics to the scraper', async () => {
    const metrics = (await clientFor(server.url, 'scraper').get('/metrics')).bytes.toString();
    expect(metrics).toMatch(
      /almanac_http_request_duration_seconds_count\{method="POST",route="\/api\/auth\/login",status="200"\} 1/,
    );
    expect(metrics).toMatch(/^almanac_projection_lag_seconds \d/m);
    expect((await clientFor(server.url, 'guess').get('/metrics')).status).toBe(401);
  });

  it('logs JSON lines with request ids, and no token, ticket or password', async () => {
    const { url } = await admin.ok('POST', '/tickets', {
      path: '/api/admin/performance-report?format=csv',
    });
    const requestId = (await server.anonymous.get(url)).headers.get('x-request-id');
    const lines = () =>
      server
        .output()
        .split('\n')
        .filter((line) => line.startsWith('{'))
        .map((line) => JSON.parse(line));
    await expect
      .poll(lines)
      .toContainEqual(expect.objectContaining({ requestId, status: 200, userId: admin.user.id }));
    for (const secret of [
      admin.token,
      url.split('ticket=')[1],
      server.env.ADMIN_PASSWORD,
      SECRET_KEY,
    ])
      expect(server.output()).not.toContain(secret);
  });

  it('finishes a run in hand on SIGTERM, and records one that outlasts the grace as failed', async () => {
    const execute = async (query) =>
      (
        await admin.ok(
          'POST',
          `/reports/instant/${(await newReport(admin, query)).id}/execute`,
          MARCH,
        )
      ).id;
    await server.halt();
    await server.resume({ MAX_QUERY_SECONDS: '600', SHUTDOWN_SECONDS: '120' });
    const inHand = await execute(counting('i < 2000000'));
    expect(await server.halt('SIGTERM')).toBe(0);
    await server.resume({ SHUTDOWN_SECONDS: '0' });
    const endless = await execute(counting('true'));
    expect(await server.halt('SIGTERM')).toBe(0);
    await server.resume();
    expect([(await endOf(admin, inHand)).status, (await endOf(admin, endless)).status]).toEqual([
      'completed',
      'failed',
    ]);
  });
});
