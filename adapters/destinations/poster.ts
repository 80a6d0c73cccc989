// Posts JSON to a URL that may be a secret.
import { unescape } from 'node:querystring';
import { httpAddress } from './addresses.ts';
import { type Answer, httpClient, isSuccess, reach, refusalOf } from './http.ts';

/** A shorter piece of a URL gives nothing away, and would be found inside ordinary words. */
const SHORTEST_SECRET = 4;

export interface Poster {
  /** Throws unless the answer is a success. Its text never quotes the URL. */
  post(body: Buffer, headers: Record<string, string>, signal: AbortSignal): Promise<Answer>;
  probe(): Promise<void>;
  close(): Promise<void>;
}

export function openPoster(address: string, patienceMs: number): Poster {
  const url = httpAddress(address);
  const client = httpClient(url.protocol);
  return {
    async post(body, further, signal) {
      const headers = { 'content-type': 'application/json; charset=utf-8', ...further };
      const bounds = { patienceMs, signals: [signal] };
      const raw = await client.request({ method: 'POST', url, headers, body }, bounds);
      const answer = { ...raw, text: without(url, raw.text) };
      if (!isSuccess(answer)) throw refusalOf(answer, { detail: answer.text });
      return answer;
    },
    probe: () => reach(url, { patienceMs, signals: [] }),
    close: async () => client.close(),
  };
}

/** An error page often quotes the URL, whole or in pieces, and encoded or not. */
function without(url: URL, text: string): string {
  const path = url.pathname + url.search;
  const pieces = [path, url.hostname, ...path.split(/[/?&=]/)]
    .flatMap((piece) => [piece, unescape(piece), encodeURIComponent(piece)])
    .filter((piece) => piece.length >= SHORTEST_SECRET)
    .sort((one, other) => other.length - one.length);
  return pieces.reduce((rest, piece) => rest.replaceAll(piece, '…'), text);
}
