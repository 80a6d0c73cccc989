// Node's own client and not fetch, which cannot tell a slow upload from a stalled one.
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect, isIP } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { codeOf } from '../faults.ts';
import { hostOf } from './addresses.ts';
import { networkFailure, shortDetail } from './failures.ts';
import { type Bounds, patiently } from './patience.ts';
import { DestinationError } from './port.ts';

const MAX_ANSWER_BYTES = 256 * 1024;
const WRITE_BYTES = 64 * 1024;
const MAX_RETRY_AFTER_MS = 24 * 3_600_000;

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
  /** The server may take long over it, and sends white space meanwhile. */
  isSlow?: boolean;
}

export interface Answer {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** Its start, if it is long. */
  text: string;
}

export interface HttpClient {
  /** Gives any answer, and never follows a redirect. */
  request(request: HttpRequest, bounds: Bounds): Promise<Answer>;
  close(): void;
}

/** It keeps its connection open between requests. */
export function httpClient(protocol: string): HttpClient {
  const { Agent, request: begin } = protocol === 'https:' ? https : http;
  const agent = new Agent({ keepAlive: true });

  async function request(wanted: HttpRequest, bounds: Bounds): Promise<Answer> {
    const { method, url, body } = wanted;
    const headers = { ...wanted.headers, 'user-agent': 'Almanac', 'content-length': body.length };
    let outgoing: http.ClientRequest | undefined;
    let isAnswered = false;
    try {
      return await patiently(bounds, (progressed) => {
        outgoing = begin(url, { method, headers, agent }).on('response', () => (isAnswered = true));
        return exchange(outgoing, wanted, progressed);
      });
    } catch (error) {
      outgoing?.destroy();
      // The server closed an idle connection just as we used it again.
      const wasIdle = outgoing?.reusedSocket && !isAnswered && codeOf(error) === 'ECONNRESET';
      if (wasIdle) return request(wanted, bounds);
      throw networkFailure(error);
    }
  }

  return { request, close: () => agent.destroy() };
}

async function exchange(
  outgoing: http.ClientRequest,
  { body, isSlow }: HttpRequest,
  progressed: () => void,
): Promise<Answer> {
  const incoming = await new Promise<http.IncomingMessage>((resolve, reject) => {
    outgoing.on('response', resolve).on('error', reject);
    writeFrom(0);
  });

  function writeFrom(start: number): void {
    progressed();
    if (start + WRITE_BYTES >= body.length) return void outgoing.end(body.subarray(start));
    outgoing.write(body.subarray(start, start + WRITE_BYTES), (error) => {
      if (!error) writeFrom(start + WRITE_BYTES);
    });
  }

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    if (isSlow) progressed();
    chunks.push(chunk);
    size += chunk.length;
    if (size >= MAX_ANSWER_BYTES) break;
  }
  // A server may refuse a request before it has read it all.
  if (!outgoing.writableEnded) outgoing.destroy();
  const text = Buffer.concat(chunks).toString('utf8', 0, MAX_ANSWER_BYTES);
  return { status: incoming.statusCode ?? 0, headers: incoming.headers, text };
}

/** Connects, checks the certificate if there is one, and sends nothing. */
export async function reach(url: URL, bounds: Bounds): Promise<void> {
  const host = hostOf(url);
  const isTls = url.protocol === 'https:';
  const port = Number(url.port || (isTls ? 443 : 80));
  const socket = isTls
    ? connectTls({ host, port, servername: isIP(host) ? undefined : host })
    : connect({ host, port });
  try {
    await patiently(bounds, () => once(socket, isTls ? 'secureConnect' : 'connect'));
  } catch (error) {
    throw networkFailure(error);
  } finally {
    socket.destroy();
  }
}

export function isSuccess({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

interface Verdict {
  detail: string;
  /** By default the status decides these two. */
  message?: string;
  temporary?: boolean;
}

export function refusalOf({ status, headers }: Answer, verdict: Verdict): DestinationError {
  return new DestinationError(`${verdict.message ?? meaningOf(status)} (HTTP ${status})`, {
    temporary: verdict.temporary ?? (status >= 500 || [401, 403, 408, 425, 429].includes(status)),
    detail: shortDetail(verdict.detail),
    retryAfterMs: retryAfterMs(headers['retry-after']),
  });
}

function meaningOf(status: number): string {
  if (status >= 500) return 'The server failed';
  if (status >= 300 && status < 400) return 'The server redirects, and Almanac does not follow';
  if (status === 401 || status === 403) return 'The server refused access';
  if (status === 404 || status === 410) return 'The server has nothing at this URL';
  if (status === 413) return 'The server found the request too large';
  if (status === 429) return 'The server asked for fewer requests';
  return 'The server refused the request';
}

/** The header holds seconds or a date. */
function retryAfterMs(header = ''): number | undefined {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : undefined;
}
