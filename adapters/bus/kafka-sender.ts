import kafkajs, { type Admin, type Message } from 'kafkajs';
import { Unavailable } from '../../contracts/errors.ts';
import { watchdog } from '../watchdog.ts';
import { createClient, type KafkaSettings, outage, SERVICE } from './kafka-client.ts';

/** Up to this many mailers can share the topic's messages. */
const PARTITIONS = 6;

export interface Sender {
  /** Resolves once the topics exist and a broker has answered. */
  check(): Promise<void>;
  send(topic: string, messages: Message[]): Promise<void>;
  close(): Promise<void>;
}

export function deadLetterTopic(topic: string): string {
  return `${topic}.dead-letter`;
}

/** Connects on first use, and afresh after every failure. */
export function kafkaSender(settings: KafkaSettings): Sender {
  let current: Sender | null = null;
  let closed = false;

  async function use(work: (link: Sender) => Promise<void>): Promise<void> {
    if (closed) throw new Unavailable(SERVICE, new Error('The connection is closed'));
    const link = (current ??= openLink(settings));
    try {
      await work(link);
    } catch (error) {
      if (current === link) {
        current = null;
        void link.close();
      }
      throw outage(error);
    }
  }

  return {
    check: () => use((link) => link.check()),
    send: (topic, messages) => use((link) => link.send(topic, messages)),
    async close() {
      closed = true;
      await current?.close();
    },
  };
}

function openLink(settings: KafkaSettings): Sender {
  const { kafka, discard } = createClient(settings);
  const admin = kafka.admin();
  // A broker answers each connection in order, so a ping must not queue behind slow work.
  const pinger = kafka.admin();
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  const reached = pinger.connect();
  const ping = (): Promise<unknown> => reached.then(() => pinger.describeCluster());
  const watch = watchdog(SERVICE, ping);
  const ready = Promise.all([reached, producer.connect(), createTopics(admin, settings.topic)]);

  return {
    check: async () => void (await watch(ready.then(ping))),
    async send(topic, messages) {
      await watch(ready.then(() => producer.send({ topic, messages, acks: -1, timeout: 10_000 })));
    },
    close: () => discard(admin, pinger, producer),
  };
}

async function createTopics(admin: Admin, topic: string): Promise<void> {
  await admin.connect();
  const existing = await admin.listTopics();
  const missing = [
    { topic, numPartitions: PARTITIONS },
    { topic: deadLetterTopic(topic), numPartitions: 1 },
  ].filter((wanted) => !existing.includes(wanted.topic));
  if (missing.length > 0) {
    // A broker that refuses this may still create the topics on first use. If it does not, the
    // first send fails.
    await admin.createTopics({ topics: missing, waitForLeaders: false }).catch(() => {});
  }
  await admin.disconnect();
}
