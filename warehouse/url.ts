import type { Dialect } from '../contracts/tables.ts';
import { UrlError } from './errors.ts';
import { parseTls, TLS_PARAMETERS, type Tls } from './tls.ts';

type ServerDialect = Exclude<Dialect, 'sqlite'>;

/** One account on one server. Drivers get these fields and never the URL, so it sets nothing else. */
export interface Account {
  dialect: ServerDialect;
  host: string;
  port: number;
  socket: string | undefined;
  user: string;
  password: string;
  database: string;
  tls: Tls;
  connectTimeoutMs: number;
  parameters: Record<string, string>;
}

const SCHEMES: Record<string, ServerDialect> = {
  'postgres:': 'postgres',
  'postgresql:': 'postgres',
  'mysql:': 'mysql',
  'mariadb:': 'mysql',
};
const SERVERS = {
  postgres: { port: 5432, socket: 'host', parameters: ['application_name', 'channel_binding'] },
  mysql: { port: 3306, socket: 'socketPath', parameters: ['allowPublicKeyRetrieval'] },
};
const DEFAULT_CONNECT_SECONDS = 10;
const MALFORMED =
  'The URL must look like postgres://user:password@host:5432/database or mysql://…, ' +
  'with any of / ? # % in the password percent-encoded';

export function parseUrl(text: string, mayReadFiles = false): Account {
  const url = toUrl(text);
  const dialect = url && SCHEMES[url.protocol];
  if (!url || !dialect || !url.hostname) throw new UrlError(MALFORMED);

  const server = SERVERS[dialect];
  const parameters = Object.fromEntries(url.searchParams);
  const allowed = [...TLS_PARAMETERS, 'connect_timeout', ...server.parameters];
  if (mayReadFiles) allowed.push(server.socket);
  const unknown = Object.keys(parameters).find((name) => !allowed.includes(name));
  if (unknown !== undefined) {
    throw new UrlError(`The URL parameter "${unknown}" is not allowed. Use: ${allowed.join(', ')}`);
  }

  const host = decode(url.hostname).replace(/^\[(.*)\]$/, '$1');
  if (/[/\\]/.test(host)) throw new UrlError('The host must be a name or an address, not a path');
  const database = decode(url.pathname.slice(1));
  if (!database) throw new UrlError('The URL must name a database after the host');
  if (!url.username) throw new UrlError('The URL must name a user before the host');
  const seconds = Number(parameters.connect_timeout ?? DEFAULT_CONNECT_SECONDS);
  if (!(seconds >= 1 && seconds <= 300)) {
    throw new UrlError('connect_timeout must be from 1 to 300 seconds');
  }

  return {
    dialect,
    host,
    port: Number(url.port) || server.port,
    socket: parameters[server.socket],
    user: decode(url.username),
    password: decode(url.password),
    database,
    tls: parseTls(parameters, { dialect, host, mayReadFiles }),
    connectTimeoutMs: seconds * 1000,
    parameters,
  };
}

/** The dialect that a URL selects. Throws `UrlError` if the URL cannot be used. */
export function checkUrl(url: string, mayReadFiles = false): Dialect {
  return parseUrl(url, mayReadFiles).dialect;
}

/** The URL without its password and client key, fit to show. */
export function redactUrl(text: string): string {
  const url = toUrl(text);
  if (!url?.hostname) return '';
  url.password = '';
  for (const secret of ['sslkey', 'password']) {
    if (url.searchParams.has(secret)) url.searchParams.delete(secret);
  }
  return url.href;
}

function toUrl(text: string): URL | undefined {
  // A URL for a Unix socket customarily has no host.
  const whole = text.trim().replace(/^([^/]*\/\/[^/]*@)\//, '$1localhost/');
  if (!URL.canParse(whole)) return undefined;
  const url = new URL(whole);
  // A raw / ? or # in the password would leave its tail in a part that gets shown.
  return `${url.pathname}${url.search}`.includes('@') || url.hash ? undefined : url;
}

function decode(part: string): string {
  try {
    const text = decodeURIComponent(part);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below, without the text.
  }
  throw new UrlError(MALFORMED);
}
