import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { LOOPBACK } from './ports.ts';

export interface Received {
  method: string;
  /** With the query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** The body, if it is JSON. */
  json: any;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

/** A function that gives no reply answers through `response`, or never. */
export type Replier = Reply | ((request: Received, response: ServerResponse) => Reply | void);

export interface HttpReceiver {
  /** Without a path. Every path is served. */
  url: string;
  requests: Received[];
  /** Answers this way, `times` times or for good, and then as at first. */
  answer(replier: Replier, times?: number): void;
  stop(): Promise<void>;
}

/** Stands in for Slack, Teams or a webhook's receiver. It keeps each request, and answers `ok`. */
export async function startHttpReceiver(
  usual: Replier = { status: 200, body: 'ok' },
): Promise<HttpReceiver> {
  const requests: Received[] = [];
  let special = { replier: usual, times: 0 };

  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    const { method = '', url: path = '', headers } = request;
    const received = { method, path, headers, body, json: jsonOf(body) };
    requests.push(received);
    const replier = special.times-- > 0 ? special.replier : usual;
    const reply = typeof replier === 'function' ? replier(received, response) : replier;
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, LOOPBACK), 'listening');

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    requests,
    answer(replier, times = Infinity) {
      special = { replier, times };
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function jsonOf(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}
