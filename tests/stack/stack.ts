import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startEventStore } from './eventstore.ts';
import { startKafka } from './kafka.ts';
import { startMailpit } from './mailpit.ts';
import { startMongo } from './mongo.ts';
import { startPostgres } from './postgres.ts';
import type { Service, ServiceOptions } from './service.ts';

export interface StackOptions {
  /** Keeps the data here and listens on fixed ports. Default: throwaway data and free ports. */
  folder?: string;
  /** Starts an empty event store even when EVENTSTORE_URL is set. */
  fresh?: boolean;
  onCrash?(reason: string): void;
}

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Not the usual ports, which a developer's own servers may hold. */
const FIXED_PORTS = {
  eventstore: 7113,
  mongodb: 7017,
  kafka: 7092,
  postgres: 7432,
  mailpit: 7025,
};
const FIXED_INBOX_PORT = 7825;

/** Starts every service that Almanac can use. `env` holds the settings that point it at them. */
export async function startStack({ folder, fresh, onCrash }: StackOptions = {}) {
  const optionsFor = (name: keyof typeof FIXED_PORTS): ServiceOptions =>
    folder ? { folder: join(folder, name), port: FIXED_PORTS[name], onCrash } : { onCrash };

  const starts = [
    startEventStore({ ...optionsFor('eventstore'), fresh }),
    startMongo(optionsFor('mongodb')),
    startKafka(optionsFor('kafka')),
    startPostgres(optionsFor('postgres')),
    startMailpit({ ...optionsFor('mailpit'), webPort: folder ? FIXED_INBOX_PORT : undefined }),
  ] as const;

  async function stop(): Promise<void> {
    await Promise.allSettled(starts.map(async (start: Promise<Service>) => (await start).stop()));
  }

  try {
    const [eventStore, mongo, kafka, postgres, mailpit] = await Promise.all(starts);
    const env = {
      EVENTSTORE_URL: eventStore.url,
      MONGODB_URL: mongo.url,
      KAFKA_BROKERS: kafka.url,
      WAREHOUSE_URL: await postgres.createDatabase('warehouse'),
      SMTP_URL: mailpit.url,
      SECRET_KEY: await secretKey(folder),
    };
    return { env, eventStore, mongo, kafka, postgres, mailpit, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Kept data needs the key that it was written with. */
async function secretKey(folder: string | undefined): Promise<string> {
  const key = randomBytes(32).toString('hex');
  if (!folder) return key;
  const file = join(folder, 'secret-key');
  await mkdir(folder, { recursive: true });
  if (!existsSync(file)) await writeFile(file, key, { mode: 0o600 });
  return readFile(file, 'utf8');
}
