import { codeOf } from '../faults.ts';
import { DestinationError } from './port.ts';

const MAX_DETAIL_LENGTH = 500;

export function temporary(message: string, detail?: string): DestinationError {
  return new DestinationError(message, { temporary: true, detail: shortDetail(detail) });
}

export function final(message: string, detail?: string): DestinationError {
  return new DestinationError(message, { temporary: false, detail: shortDetail(detail) });
}

/** One line of bounded length, whatever the other side said. */
export function shortDetail(detail = ''): string | undefined {
  const line = detail.replace(/[\p{Cc}\s]+/gu, ' ').trim();
  if (line.length > MAX_DETAIL_LENGTH) return `${line.slice(0, MAX_DETAIL_LENGTH)}…`;
  return line || undefined;
}

const NETWORK_FAULTS: [RegExp, string][] = [
  [/^ECONNREFUSED$/, 'The server refused the connection'],
  [/^(ENOTFOUND|EAI_)/, "The server's name was not found"],
  [/^(ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/, 'The server cannot be reached'],
  [/CERT|^UNABLE_TO_/, "The server's TLS certificate is not trusted"],
  [/^(EPROTO$|ERR_SSL_)/, 'No TLS connection could be made to the server'],
  [/^HPE_/, 'The server did not answer in HTTP'],
];

/** Only the error's code is passed on, because Node's own words name the host. */
export function networkFailure(error: unknown): DestinationError {
  if (error instanceof DestinationError) return error;
  const code = String(codeOf(error) ?? '');
  const known = NETWORK_FAULTS.find(([pattern]) => pattern.test(code));
  return temporary(known?.[1] ?? 'The connection to the server was lost', code);
}
