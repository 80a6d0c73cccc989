import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorBody, messageOf } from '../contracts/errors.ts';

export interface Listener {
  port: number;
  /** Until this is called, everything but `/healthz` is answered 503. */
  serve(handler: RequestListener): void;
  /** Takes no new connection, and waits up to `graceMs` for the requests in hand. */
  close(graceMs: number): Promise<void>;
}

const STARTING: ErrorBody = { code: 'unavailable', message: 'Almanac is starting', errors: {} };

const whileStarting: RequestListener = (request, response) => {
  const isAlive = request.url === '/healthz';
  response.writeHead(isAlive ? 200 : 503, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify(isAlive ? { status: 'ok' } : STARTING));
};

/** Takes the port before anything else is done, so that a taken one changes no data. */
export async function listen(host: string, port: number): Promise<Listener> {
  let handler = whileStarting;
  // Longer than a proxy keeps an idle connection, so that it is never we who close one in use.
  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) =>
    handler(request, response),
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const isTaken = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new Error(
      isTaken
        ? `Port ${port} on ${host} is already in use. Stop what holds it, or set PORT to another.`
        : `Cannot listen on HOST ${host} and PORT ${port}: ${messageOf(cause)}`,
      { cause },
    );
  }
  return {
    port: (server.address() as AddressInfo).port,
    serve: (next) => void (handler = next),
    async close(graceMs) {
      let open = true;
      server.close(() => (open = false));
      const deadline = Date.now() + graceMs;
      while (open && Date.now() < deadline) {
        server.closeIdleConnections();
        await sleep(20);
      }
      server.closeAllConnections();
    },
  };
}
