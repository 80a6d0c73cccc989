import { openEventStoreLog } from '../../adapters/event-log/eventstore.ts';
import { connectMongo } from '../../adapters/mongo/connection.ts';
import { openMongoReadStore } from '../../adapters/read-store/mongo.ts';
import { ALL_PROJECTIONS } from '../../projections/all.ts';
import { clientFor } from '../harness/client.ts';
import { type ServerProcess, spawnServer } from '../harness/process.ts';
import { startEventStore } from '../stack/eventstore.ts';
import { startKafka } from '../stack/kafka.ts';
import { startMongo } from '../stack/mongo.ts';
import { newPostgresDatabase } from '../stack/shared.ts';
import { type ReceivedMail, startSmtp } from '../stack/smtp.ts';

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Two processes of each role, all started at once, on services of their own that a test may stop. */
export async function startCluster() {
  const arrivals = new Map<ReceivedMail, number>();
  const [eventStore, mongo, kafka, smtp, warehouseUrl] = await Promise.all([
    startEventStore({ fresh: true }),
    startMongo(),
    startKafka(),
    startSmtp({ onMessage: (mail) => void arrivals.set(mail, Date.now()) }),
    newPostgresDatabase(),
  ]);
  const env = {
    EVENTSTORE_URL: eventStore.url,
    MONGODB_URL: mongo.url,
    KAFKA_BROKERS: kafka.url,
    SMTP_URL: smtp.url,
    WAREHOUSE_URL: warehouseUrl,
  };
  const pair = (only: string): Promise<ServerProcess[]> =>
    Promise.all([1, 2].map(() => spawnServer({ env, only })));
  const [apis, projectors, mailers] = await Promise.all([
    pair('api'),
    pair('projections'),
    pair('mailer'),
  ]);
  const { token, user } = await apis[0].admin();

  return {
    eventStore,
    mongo,
    kafka,
    smtp,
    arrivals,
    warehouseUrl,
    apis,
    projectors,
    mailers,
    /** One sign-in, used on each API process. */
    admins: apis.map(({ url }) => clientFor(url, token, user)),

    /** Every record of every read model, or `null` while they are behind the log. */
    async readModels() {
      const [connection, log] = [await connectMongo(mongo.url), openEventStoreLog(eventStore.url)];
      try {
        const store = await openMongoReadStore(connection);
        const { generation, checkpoint } = await store.head();
        if (checkpoint !== (await log.end())) return null;
        const collections = ALL_PROJECTIONS.map(async ({ name }) => [
          name,
          await store.generation(generation).find(name, {}),
        ]);
        return { generation, records: Object.fromEntries(await Promise.all(collections)) };
      } finally {
        await Promise.all([connection.close(), log.close()]);
      }
    },

    async stop() {
      await Promise.all([...apis, ...projectors, ...mailers].map((server) => server.stop()));
      await Promise.all([eventStore, mongo, kafka, smtp].map((service) => service.stop()));
    },
  };
}
