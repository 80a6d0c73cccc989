import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Kafka, logLevel } from 'kafkajs';
import { KAFKA_HOME, KAFKA_VERSION } from './kafka-install.ts';
import { startKafkaMock } from './kafka-mock.ts';
import { freePort, isListening, LOOPBACK } from './ports.ts';
import { run } from './processes.ts';
import { requireProgram } from './programs.ts';
import { type Place, type Service, type ServiceOptions, startService } from './service.ts';

export interface KafkaBroker {
  /** As KAFKA_BROKERS takes it: `host:port`. */
  url: string;
  brokers: string[];
  /** False for librdkafka's mock, which cannot create topics on request or keep any data. */
  real: boolean;
  description: string;
}

export interface KafkaOptions extends ServiceOptions {
  /** Broker properties, over ours. */
  properties?: Record<string, string | number>;
}

const CLUSTER_ID = 'YWxtYW5hYy1rYWZrYS0wMQ';

/** These favour a quick start and a small footprint over peak speed. */
const JAVA_FLAGS = [
  '-Xms128m',
  '-Xmx512m',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:-UsePerfData',
  '-Djava.net.preferIPv4Stack=true',
  '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
  '-cp',
  join(KAFKA_HOME, 'libs', '*'),
];

/** Apache's broker as one KRaft node or, where it cannot be had, librdkafka's mock. */
export async function startKafka(options: KafkaOptions = {}): Promise<Service & KafkaBroker> {
  const program = await requireProgram('kafka');
  const real = basename(program) === 'java';
  const service = await (real ? startBroker(program, options) : startKafkaMock(program, options));
  const url = `${LOOPBACK}:${service.port}`;
  const description = real ? `Apache Kafka ${KAFKA_VERSION}` : "librdkafka's mock cluster";
  if (!real) console.warn(`Apache's broker cannot be had here, so Kafka is ${description}.`);
  return Object.assign(service, { url, brokers: [url], real, description });
}

function startBroker(java: string, options: KafkaOptions): Promise<Service> {
  return startService(
    {
      name: 'Kafka',
      async prepare(place) {
        const file = join(place.folder, 'server.properties');
        const properties = { ...singleNode(place, await freePort()), ...options.properties };
        const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
        await writeFile(file, lines.join(''));
        if (!existsSync(join(place.folder, 'data', 'meta.properties'))) {
          const format = ['kafka.tools.StorageTool', 'format', '-t', CLUSTER_ID, '-c', file];
          await run(java, [...JAVA_FLAGS, ...format]);
        }
        return {
          command: java,
          args: [...JAVA_FLAGS, 'kafka.Kafka', file],
          ready: async () => (await isListening(place.port)) && isInCluster(place.port),
        };
      },
    },
    options,
  );
}

function singleNode({ port, folder }: Place, controllerPort: number) {
  const controller = `${LOOPBACK}:${controllerPort}`;
  return {
    'node.id': 1,
    'process.roles': 'broker,controller',
    'controller.quorum.voters': `1@${controller}`,
    'controller.listener.names': 'CONTROLLER',
    listeners: `PLAINTEXT://${LOOPBACK}:${port},CONTROLLER://${controller}`,
    'log.dirs': join(folder, 'data'),
    'offsets.topic.num.partitions': 1,
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,
    // After a crash the broker may not rejoin until its old session has run out.
    'broker.session.timeout.ms': 4000,
    'broker.heartbeat.interval.ms': 500,
    'log.cleaner.dedupe.buffer.size': 2 ** 21,
    'num.network.threads': 2,
    'num.io.threads': 2,
  };
}

async function isInCluster(port: number): Promise<boolean> {
  const admin = new Kafka({
    brokers: [`${LOOPBACK}:${port}`],
    logLevel: logLevel.NOTHING,
    retry: { retries: 0 },
  }).admin();
  try {
    await admin.connect();
    return (await admin.describeCluster()).brokers.length > 0;
  } finally {
    await admin.disconnect();
  }
}
