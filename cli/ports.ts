import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { logBus } from '../adapters/bus/log.ts';
import type { Bus } from '../adapters/bus/port.ts';
import { openSqliteEventLog } from '../adapters/event-log/sqlite.ts';
import { openFolderFileStore } from '../adapters/file-store/folder.ts';
import { openOutbox, outboxTransport } from '../adapters/mail/outbox.ts';
import type { MailTransport } from '../adapters/mail/port.ts';
import { openSqliteReadStore } from '../adapters/read-store/sqlite.ts';
import { openSqliteStateStore } from '../adapters/state-store/sqlite.ts';
import { messageOf } from '../contracts/errors.ts';
import type { Ports } from '../core/basics.ts';
import type { Clock } from '../core/clock/clock.ts';
import { wakeOf } from '../projections/relay.ts';
import type { Environment } from './environment.ts';
import type { Settings } from './settings.ts';

type Stores = Omit<Ports, 'mail' | 'outbox'> & { disconnect?(): Promise<void> };

function contentOf(
  settings: Settings,
  name: keyof Settings & `${string}_FILE`,
): string | undefined {
  try {
    return settings[name] && readFileSync(settings[name], 'utf8');
  } catch (cause) {
    throw new Error(`${name} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

function embedded(dataDir: string, clock: Clock): Stores {
  const log = openSqliteEventLog(join(dataDir, 'events.sqlite'));
  const state = openSqliteStateStore(join(dataDir, 'state.sqlite'), clock.now);
  const reads = openSqliteReadStore(join(dataDir, 'read-models.sqlite'));
  return {
    log,
    state,
    reads,
    files: openFolderFileStore(join(dataDir, 'files')),
    bus: logBus({ log, state, wakeOf }),
  };
}

async function kafka(settings: Settings): Promise<Bus> {
  const { openKafkaBus } = await import('../adapters/bus/kafka.ts');
  const { KAFKA_USERNAME: username, KAFKA_PASSWORD: password } = settings;
  const mechanism = settings.KAFKA_SASL_MECHANISM;
  const ca = contentOf(settings, 'KAFKA_CA_FILE');
  const cert = contentOf(settings, 'KAFKA_CERT_FILE');
  const key = contentOf(settings, 'KAFKA_KEY_FILE');
  return openKafkaBus({
    brokers: settings.KAFKA_BROKERS ?? [],
    topic: settings.KAFKA_TOPIC,
    groupId: `${settings.KAFKA_TOPIC}.mailers`,
    tls: ca || cert ? { ca, cert, key } : settings.KAFKA_TLS,
    sasl: username && password ? { mechanism, username, password } : undefined,
  });
}

/** The clients load only when they are used, which keeps the embedded server small. */
async function services(settings: Settings): Promise<Stores> {
  const { openEventStoreLog } = await import('../adapters/event-log/eventstore.ts');
  const { connectMongo } = await import('../adapters/mongo/connection.ts');
  const { openMongoReadStore } = await import('../adapters/read-store/mongo.ts');
  const { openMongoStateStore } = await import('../adapters/state-store/mongo.ts');
  const { openGridFsFileStore } = await import('../adapters/file-store/gridfs.ts');
  const mongo = await connectMongo(settings.MONGODB_URL ?? '');
  const log = openEventStoreLog(settings.EVENTSTORE_URL ?? '');
  // A user who may use streams but not read the whole log would otherwise start, and fail later.
  await log.probe();
  return {
    log,
    reads: await openMongoReadStore(mongo),
    state: await openMongoStateStore(mongo),
    files: await openGridFsFileStore(mongo),
    bus: await kafka(settings),
    disconnect: () => mongo.close(),
  };
}

async function smtp(settings: Settings, url: string): Promise<MailTransport> {
  const { openSmtpTransport } = await import('../adapters/mail/smtp.ts');
  const { SMTP_OAUTH_TOKEN_URL: tokenUrl, SMTP_OAUTH_CLIENT_ID: clientId } = settings;
  const {
    SMTP_OAUTH_CLIENT_SECRET: clientSecret,
    SMTP_OAUTH_REFRESH_TOKEN: refreshToken,
    SMTP_OAUTH_SCOPE: scope,
  } = settings;
  return openSmtpTransport({
    url,
    ca: contentOf(settings, 'SMTP_CA_FILE'),
    forceFrom: settings.MAIL_FORCE_FROM ? settings.MAIL_FROM : undefined,
    oauth2:
      tokenUrl && clientId ? { tokenUrl, clientId, clientSecret, refreshToken, scope } : undefined,
  });
}

/** The one place that knows which implementation stands behind each port. */
export async function openPorts(
  { settings, dataDir, onServices }: Environment,
  clock: Clock,
): Promise<Ports & { close(): Promise<void> }> {
  const { disconnect, ...stores } = onServices
    ? await services(settings)
    : embedded(dataDir, clock);
  const mail = settings.SMTP_URL
    ? await smtp(settings, settings.SMTP_URL)
    : outboxTransport(stores, clock.now);
  return {
    ...stores,
    mail,
    outbox: openOutbox(stores),
    async close() {
      const { log, reads, state, bus } = stores;
      await Promise.allSettled([mail, log, reads, state, bus].map((port) => port.close()));
      await disconnect?.();
    },
  };
}
