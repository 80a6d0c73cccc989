import { randomUUID } from 'node:crypto';
import { startEventStore } from '../stack/eventstore.ts';
import { newMongoDatabase, sharedKafka } from '../stack/shared.ts';
import type { Env } from './server.ts';

/** An empty event store, MongoDB database and Kafka topic. Pass `env` to `startServer`. */
export async function emptyServices() {
  const [eventStore, mongoUrl, kafka] = await Promise.all([
    startEventStore({ fresh: true }),
    newMongoDatabase(),
    sharedKafka(),
  ]);
  const env: Env = {
    EVENTSTORE_URL: eventStore.url,
    MONGODB_URL: mongoUrl,
    KAFKA_BROKERS: kafka.url,
    KAFKA_TOPIC: `almanac.${randomUUID()}`,
  };
  return { env, eventStore, stop: () => eventStore.stop() };
}
