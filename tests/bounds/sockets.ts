import { once } from 'node:events';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Client } from '../harness/client.ts';
import { spawnServer } from '../harness/process.ts';
import { type Env, startServer } from '../harness/server.ts';

export const MB = 1024 * 1024;
export const ENDLESS =
  'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n';

/** A server that ends with the test. */
export async function ownServer(env: Env = {}) {
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  return server;
}

/** A server process with a heap of 512 MB, which ends with the test. */
export async function smallServer(env: Env = {}) {
  const server = await spawnServer({ env: { NODE_OPTIONS: '--max-old-space-size=512', ...env } });
  onTestFinished(() => server.stop());
  return server;
}

export function headOf(by: Client, request: string, headers: Record<string, unknown> = {}) {
  const all = {
    host: 'almanac',
    ...(by.token && { authorization: `Bearer ${by.token}` }),
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${request} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

/** A bare connection to the test's own server, for clients that send or read only in part. */
export async function rawClient({ url }: { url: string }, first: string | Buffer = '') {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  onTestFinished(() => void socket.destroy());
  let received = '';
  let failure: string | undefined;
  socket.on('data', (piece) => (received += received.length < 4096 ? piece : ''));
  socket.on('error', (error: NodeJS.ErrnoException) => (failure = error.code));
  const closed = new Promise((resolve) => socket.once('close', () => resolve(failure ?? 'closed')));
  await once(socket, 'connect');
  socket.write(first);
  return {
    socket,
    closed,
    received: () => received,
    /** Of the last answer so far. */
    status: () => Number([...received.matchAll(/HTTP\/1\.1 (\d+)/g)].at(-1)?.[1]) || undefined,
  };
}

/** Reads the start of an answer, and then no more. */
export async function stalledReader(by: Client, path: string) {
  const client = await rawClient(by, headOf(by, `GET ${path}`));
  await once(client.socket, 'data');
  client.socket.pause();
  return client;
}

/** Sends all but the end of a request. `finish` sends that, and gives the answer's status. */
export async function halfSent(by: Client, request: string, body: object) {
  const encoded = body instanceof FormData ? new Response(body) : Response.json(body);
  const bytes = Buffer.from(await encoded.arrayBuffer());
  const headers = {
    'content-type': encoded.headers.get('content-type'),
    'content-length': bytes.length,
  };
  const client = await rawClient(by, headOf(by, request, headers));
  client.socket.write(bytes.subarray(0, -1));
  return {
    ...client,
    async finish() {
      client.socket.write(bytes.subarray(-1));
      if (!client.status()) await once(client.socket, 'data');
      return client.status();
    },
  };
}
