import { execFile } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { newUser } from '../harness/client.ts';
import { MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { ADMIN_PASSWORD } from '../harness/server.ts';
import { formOf, send, sqliteOf, stockIn } from '../uploads/helpers.ts';
import {
  ENDLESS,
  halfSent,
  headOf,
  MB,
  ownServer,
  rawClient,
  smallServer,
  stalledReader,
} from './sockets.ts';

const LOGIN = 'POST /api/auth/login';
const STOCK = 'Sku,Qty,Price\na,1,2.50\n';

type Raw = Awaited<ReturnType<typeof rawClient>>;

const times = <T>(count: number, make: () => Promise<T>) =>
  Promise.all(Array.from({ length: count }, make));
const withStatus = (clients: Raw[], status: number) =>
  clients.filter((client) => client.status() === status);

function rowsOf(count: number, cell: string): string {
  return `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count}) SELECT i, ${cell} AS cell FROM n`;
}

/** 32 MB, which is more than the operating system buffers for a connection. */
const MANY_ROWS = rowsOf(2000, 'hex(zeroblob(8000))');

describe('bodies', () => {
  test('1,000 half-sent sign-ins hold only their share, and people still sign in and work', async () => {
    const server = await smallServer();
    const half = Buffer.from(`{"username":"${'€'.repeat(170_000)}`);
    const head = headOf(server.anonymous, LOGIN, { 'content-length': 512 * 1024 });
    const clients = [];
    for (let count = 0; count < 1000; count++) {
      clients.push(await rawClient(server, head));
      clients.at(-1).socket.write(half);
    }
    await expect.poll(() => withStatus(clients, 429).length).toBe(1000 - 48);
    expect(clients.at(-1).received()).toContain('MAX_HELD_JSON_BYTES');
    const report = await newReport(await server.admin(), `SELECT 1 -- ${'x'.repeat(50_000)}`);
    expect(report.query).toHaveLength(50_012);
  });

  test('unfinished uploads hold only their share, which comes free when they leave', async () => {
    const server = await smallServer({ MAX_HELD_UPLOAD_BYTES: String(4 * MB) });
    const admin = await server.admin();
    const stock = await stockIn(admin, sqliteOf(server));
    const form = formOf('x'.repeat(MB - 1000));
    const clients = await times(20, () =>
      halfSent(admin, `POST /api/uploads/${stock.id}/batches`, form),
    );
    await expect.poll(() => withStatus(clients, 429).length).toBe(17);
    expect(withStatus(clients, 429)[0].received()).toContain('MAX_HELD_UPLOAD_BYTES');
    expect((await send(await newUser(admin), stock, STOCK)).status).toBe(201);

    for (const { socket } of clients) socket.destroy();
    const padded = `Sku,Qty,Price\nb,2,3${'\n'.repeat(MB)}`;
    expect((await send(admin, stock, padded)).status).toBe(201);
    expect(await stock.stored()).toEqual(['a,1', 'b,2']);
  });

  test('a body that stops or trickles gets a 408 that names the limit', async () => {
    const server = await ownServer({ MAX_STALL_SECONDS: '3', MAX_BODY_SECONDS: '5' });
    const admin = await server.admin();
    const stopped = await halfSent(server.anonymous, LOGIN, { username: 'admin' });
    const upload = await halfSent(admin, 'POST /api/uploads/proposal', formOf(STOCK));
    const fromPage = { origin: server.url, 'content-length': 10 };
    const browser = await rawClient(server, headOf(server.anonymous, LOGIN, fromPage));
    const silent = await rawClient(server, 'GET /healthz HT');
    const trickling = await rawClient(server, headOf(admin, LOGIN, { 'content-length': 2000 }));
    const drip = setInterval(() => trickling.socket.write(' '), 100);
    await Promise.all([stopped, upload, browser, silent, trickling].map(({ closed }) => closed));
    clearInterval(drip);
    expect(stopped.received()).toMatch(/^HTTP\/1.1 408[^]*3 seconds \(MAX_STALL_SECONDS\)/);
    expect(upload.received()).toMatch(/^HTTP\/1.1 408[^]*MAX_STALL_SECONDS/);
    expect(browser.received()).toMatch(/^HTTP\/1.1 400[^]*too_slow[^]*MAX_STALL_SECONDS/);
    expect(trickling.received()).toMatch(
      /^HTTP\/1.1 408[^]*5 seconds to arrive \(MAX_BODY_SECONDS\)/,
    );
  });

  test('chunked and compressed bodies are read, but not one that comes a byte at a time', async () => {
    const server = await ownServer();
    const json = JSON.stringify({ username: 'admin', password: ADMIN_PASSWORD });
    const head = headOf(server.anonymous, LOGIN, { 'transfer-encoding': 'chunked' });
    const byteByByte = (text: string) => `${head}${text.replace(/./g, '1\r\n$&\r\n')}0\r\n\r\n`;
    const short = await rawClient(server, byteByByte(json));
    const long = await rawClient(server, byteByByte(json.padEnd(17_000)));
    const packed = gzipSync(json);
    const headers = { 'content-encoding': 'gzip', 'content-length': packed.length };
    const compressed = await rawClient(server, headOf(server.anonymous, LOGIN, headers));
    compressed.socket.write(packed);
    await expect
      .poll(() => [short, compressed, long].map((each) => each.status()))
      .toEqual([200, 200, 413]);
    expect(long.received()).toContain('tiny pieces');
  });
});

describe('connections', () => {
  test('past the limit, a new one takes the place of the one that has been silent longest', async () => {
    const server = await ownServer({ MAX_CONNECTIONS: '20' });
    const clients = [];
    for (let count = 0; count < 50; count++) clients.push(await rawClient(server, 'GET /'));
    await expect.poll(() => withStatus(clients.slice(0, 30), 503).length).toBe(30);
    expect(clients[0].received()).toContain('20 connections (MAX_CONNECTIONS)');
    expect(withStatus(clients, 503)).toHaveLength(30);
    expect((await server.admin()).user.username).toBe('admin');
  });

  test('when all are being answered, one more request is refused by name', async () => {
    const server = await ownServer({ MAX_CONNECTIONS: '3' });
    const admin = await server.admin();
    const run = await runToEnd(admin, (await newReport(admin, MANY_ROWS)).id);
    const readers = [];
    while (readers.length < 3) readers.push(await stalledReader(admin, run.downloadUrl));
    const extra = await rawClient(server, headOf(admin, 'GET /healthz'));
    await extra.closed;
    expect(readers.map((reader) => reader.status())).toEqual([200, 200, 200]);
    expect(extra.received()).toMatch(/^HTTP\/1.1 503[^]*MAX_CONNECTIONS/);
  });

  test('pipelined requests are answered in turn, up to a limit', async () => {
    const server = await ownServer();
    const request = headOf(server.anonymous, 'GET /healthz');
    const few = await rawClient(server, request + headOf(server.anonymous, 'GET /api/auth/me'));
    await expect.poll(() => few.received()).toMatch(/^HTTP\/1.1 200[^]*HTTP\/1.1 40\d/);
    const many = await rawClient(server, request.repeat(500));
    await many.closed;
    expect(many.received()).toBe('');
  });
});

describe('answers', () => {
  test('stalled downloads hold only their share, and wide rows count for more', async () => {
    const server = await smallServer({ MAX_HELD_DOWNLOAD_BYTES: String(32 * MB) });
    const admin = await server.admin();
    const other = await newUser(admin, { role: 'admin' });
    const resultOf = async (query: string) => runToEnd(admin, (await newReport(admin, query)).id);
    const narrow = await resultOf(MANY_ROWS);
    const wide = await resultOf(rowsOf(8, `hex(zeroblob(${2 * MB}))`));

    const readers = await times(40, () => stalledReader(admin, narrow.downloadUrl));
    expect([200, 429].map((status) => withStatus(readers, status).length)).toEqual([8, 32]);
    expect(withStatus(readers, 429)[0].received()).toMatch(
      /Retry-After: 10[^]*MAX_HELD_DOWNLOAD_BYTES/,
    );
    const ticket = await admin.post('/tickets', { path: narrow.downloadUrl });
    expect(ticket.body.message).toContain('MAX_HELD_DOWNLOAD_BYTES');
    const whole = await other.get(narrow.downloadUrl);
    expect(whole.bytes.toString().trim().split('\r\n')).toHaveLength(2001);

    for (const { socket } of readers) socket.destroy();
    const first = await stalledReader(admin, wide.downloadUrl);
    const second = await stalledReader(admin, wide.downloadUrl);
    expect([first.status(), second.status()]).toEqual([200, 429]);
    expect((await other.get(narrow.downloadUrl)).status).toBe(200);
    expect(server.output()).not.toContain('MaxListenersExceededWarning');
  });

  test('a download that nobody reads is cut off, and a client that waits for us is not', async () => {
    const env = {
      MAX_STALL_SECONDS: '3',
      MAX_HELD_DOWNLOAD_BYTES: '1',
      MAX_CONCURRENT_QUERIES: '1',
    };
    const admin = await (await ownServer(env)).admin();
    const run = await runToEnd(admin, (await newReport(admin, MANY_ROWS)).id);
    const { id } = await newReport(admin, ENDLESS);
    const blocker = await admin.ok('POST', `/reports/instant/${id}/execute`, MARCH);
    const waiting = admin.post('/reports/preview', { query: 'SELECT 1' });
    const reader = await stalledReader(admin, run.downloadUrl);
    // There is room for one download, so this one starts only when the first has been cut off.
    await expect.poll(async () => (await admin.get(run.downloadUrl)).status).toBe(200);
    reader.socket.resume();
    await reader.closed;
    expect(reader.socket.bytesRead).toBeLessThan(16 * MB);
    await admin.ok('POST', `/reports/executions/${blocker.id}/cancel`);
    expect((await waiting).body.rows).toEqual([['1']]);
  });

  test('a download that fails half-way does not end as a whole one does in HTTP/1.0', async () => {
    const server = await ownServer();
    const admin = await server.admin();
    const run = await runToEnd(admin, (await newReport(admin, MANY_ROWS)).id);
    const request = headOf(admin, `GET ${run.downloadUrl}`).replace('HTTP/1.1', 'HTTP/1.0');
    // Node's own sockets can take a reset that comes with the last bytes for an orderly end.
    const script = `exec 3<>/dev/tcp/127.0.0.1/${server.env.PORT}; printf %s "$0" >&3; LC_ALL=C cat <&3 >/dev/null`;
    const download = () => promisify(execFile)('bash', ['-c', script, request]);
    await download();
    truncateSync(join(server.dataDir, 'files/results/executions', `${run.id}.rows`), 20 * MB);
    await expect(download()).rejects.toThrow('reset by peer');
  });

  test('40 unread pages of 15 MB leave the server up, and serving others', async () => {
    const server = await smallServer();
    const admin = await server.admin();
    const other = await newUser(admin, { role: 'admin' });
    const run = await runToEnd(
      admin,
      (await newReport(admin, rowsOf(1000, `'€' || hex(zeroblob(7500))`))).id,
    );
    const path = `/api/reports/executions/${run.id}/rows?range=[0,999]`;
    const readers = await times(40, () => stalledReader(admin, path));
    expect([200, 429].map((status) => withStatus(readers, status).length)).toEqual([6, 34]);
    expect(withStatus(readers, 429)[0].received()).toContain('MAX_HELD_ANSWER_BYTES');
    expect((await other.ok('GET', path)).rows[999]).toEqual(['1000', `€${'0'.repeat(15_000)}`]);
  });
});
