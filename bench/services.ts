import { randomUUID } from 'node:crypto';
import type { Env } from '../tests/harness/server.ts';
import { startStandIn } from '../tests/stack/eventstore.ts';
import { startKafka } from '../tests/stack/kafka.ts';
import { startMongo } from '../tests/stack/mongo.ts';

export interface Services {
  /** The settings for one more installation, and the SQLite file behind its event store. */
  emptyStores(): Promise<{ env: Env; eventFile: string }>;
}

/** Runs the work with MongoDB, Kafka and stand-ins for EventStoreDB, all on loopback. */
export async function withServices<T>(work: (services: Services) => Promise<T>): Promise<T> {
  const [mongo, kafka] = await Promise.all([startMongo(), startKafka()]);
  const started: { stop(): Promise<void> }[] = [mongo, kafka];

  async function emptyStores(): Promise<{ env: Env; eventFile: string }> {
    const eventStore = await startStandIn();
    started.push(eventStore);
    const env = {
      EVENTSTORE_URL: eventStore.url,
      MONGODB_URL: await mongo.createDatabase(),
      KAFKA_BROKERS: kafka.url,
      KAFKA_TOPIC: `almanac.${randomUUID()}`,
    };
    return { env, eventFile: eventStore.file };
  }

  try {
    return await work({ emptyStores });
  } finally {
    await Promise.all(started.map((service) => service.stop()));
  }
}
