import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { IANAZone } from 'luxon';
import type { Config } from '../core/config.ts';
import { exportDirOf } from './export-dir.ts';
import { parseSettings, type Settings } from './settings.ts';

/** The settings, and what follows from them and the command line. */
export interface Environment {
  settings: Settings;
  demo: boolean;
  dataDir: string;
  exportDir: string | null;
  onServices: boolean;
}

export function readEnvironment(demo = false): Environment {
  const file = existsSync('.env')
    ? parseEnv(readFileSync('.env', 'utf8').replace(/^\uFEFF/, ''))
    : {};
  return environmentOf({ ...file, ...process.env }, demo);
}

export function environmentOf(
  variables: Record<string, string | undefined>,
  demo: boolean,
): Environment {
  const settings = parseSettings(variables);
  const dataDir = resolve(settings.DATA_DIR ?? (demo ? 'data-demo' : 'data'));
  const exportDir = exportDirOf(settings.EXPORT_DIR, dataDir);
  return { settings, demo, dataDir, exportDir, onServices: settings.EVENTSTORE_URL !== undefined };
}

export function secretKeyFile({ dataDir }: Environment): string {
  return join(dataDir, 'secret-key');
}

/** `SECRET_KEY`, or else the key in the data folder, which is made on the first start. */
export function secretKey(environment: Environment): string {
  if (environment.settings.SECRET_KEY) return environment.settings.SECRET_KEY;
  const file = secretKeyFile(environment);
  if (!existsSync(file)) {
    mkdirSync(environment.dataDir, { recursive: true, mode: 0o700 });
    // Linked into place, so that the file is whole or absent whenever the process dies.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
    linkSync(draft, file);
    rmSync(draft);
  }
  return readFileSync(file, 'utf8').trim();
}

export function localUrl(host: string, port: number): string {
  const name = ['0.0.0.0', '::'].includes(host) ? 'localhost' : host;
  return `http://${name.includes(':') ? `[${name}]` : name}:${port}`;
}

function machineZone(): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return IANAZone.isValidZone(timeZone) ? timeZone : 'UTC';
}

export function configOf(environment: Environment): Config {
  const { settings, demo, dataDir, exportDir, onServices } = environment;
  const { WAREHOUSE_URL: url, WAREHOUSE_UPLOAD_URL: uploadUrl } = settings;
  return {
    publicUrl: settings.PUBLIC_URL?.replace(/\/$/, '') ?? localUrl(settings.HOST, settings.PORT),
    timeZone: settings.TIME_ZONE ?? machineZone(),
    locale: settings.LOCALE,
    demo,
    registration: settings.REGISTRATION ?? (demo ? 'open' : 'approval'),
    warehouse: url
      ? { url, uploadUrl, mayReadFiles: true }
      : { sqliteFile: join(dataDir, 'warehouse.sqlite') },
    mailFrom: settings.MAIL_FROM,
    mailAllowedDomains: settings.MAIL_ALLOWED_DOMAINS ?? null,
    mailPerMinute: settings.MAIL_PER_MINUTE ?? null,
    exportDir,
    retainDays: settings.RETAIN_DAYS,
    autoCleanup: settings.AUTO_CLEANUP,
    sealMinutes: settings.SEAL_MINUTES,
    trustedProxies: settings.TRUST_PROXY,
    metricsToken: settings.METRICS_TOKEN ?? null,
    soleServer: !onServices,
    limits: settings.limits,
  };
}
