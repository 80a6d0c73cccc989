import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { CompressionCodecs, CompressionTypes, Kafka, logLevel } from 'kafkajs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { makeCertificate } from '../../tests/stack/certificate.ts';
import { startKafka } from '../../tests/stack/kafka.ts';
import { freePort } from '../../tests/stack/ports.ts';
import { requireProgram } from '../../tests/stack/programs.ts';
import { uniqueName } from '../../tests/stack/service.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { eventually, expectUnavailable, scratchPaths, whileFrozen } from '../common.suite.ts';
import { event, newStream } from '../event-log/event-log.suite.ts';
import { NO_STREAM } from '../event-log/port.ts';
import { openSqliteEventLog } from '../event-log/sqlite.ts';
import { openSqliteStateStore } from '../state-store/sqlite.ts';
import { busSuite, listen } from './bus.suite.ts';
import { openKafkaBus } from './kafka.ts';
import { logBus } from './log.ts';

const describeKafka = await describeWith('kafka', 'openssl');
const program = await requireProgram('kafka').catch(() => '');
const newPath = scratchPaths();

/** Each format's way of holding a few bytes as they are. The broker unpacks what it is sent. */
const FRAMES = {
  Snappy: ({ length }: Buffer) => [[length, (length - 1) << 2], []],
  LZ4: ({ length }: Buffer) => [
    [4, 0x22, 0x4d, 0x18, 0x60, 0x40, 0x82, length, 0, 0, 0x80],
    [0, 0, 0, 0],
  ],
  ZSTD: ({ length }: Buffer) => [
    [0x28, 0xb5, 0x2f, 0xfd, 0x20, length, (length << 3) | 1, length >> 5, 0],
    [],
  ],
};

function teachToCompress(format: string): number {
  const type = CompressionTypes[format];
  const codec = CompressionCodecs[type];
  async function compress({ buffer }) {
    const [head, tail] = FRAMES[format](buffer);
    return Buffer.from([...head, ...buffer, ...tail]);
  }
  CompressionCodecs[type] = () => ({ ...codec(), compress });
  onTestFinished(() => void (CompressionCodecs[type] = codec));
  return type;
}

test('a zstd batch that unpacks to gigabytes is refused', async () => {
  const header = [0x28, 0xb5, 0x2f, 0xfd, 0, 0x38];
  const blockOf128KbOfOnes = [0x02, 0x00, 0x10, 1];
  const batch = Buffer.from([...header, ...Array(100_000).fill(blockOf128KbOfOnes).flat()]);
  const { decompress } = CompressionCodecs[CompressionTypes.ZSTD]();
  await expect(decompress(batch)).rejects.toThrow('unpacks to more than 64 MB');
});

describe('the log', () => {
  function open() {
    const [log, state] = [openSqliteEventLog(newPath()), openSqliteStateStore(newPath())];
    onTestFinished(async () => void (await Promise.all([log.close(), state.close()])));
    const append = async (data) =>
      void (await log.append(
        newStream(),
        NO_STREAM,
        data.map((d) => event(d)),
      ));
    return {
      state,
      bus: logBus({ log, state, wakeOf: ({ data }) => JSON.parse(data).wake ?? null }),
      wake: (...ids) => append(['{}', ...ids.map((id) => `{"wake":{"deliveryId":"${id}"}}`)]),
      sendMalformed: () => append(['{']),
    };
  }

  busSuite(open);

  test('reports a failure, carries on, and does not checkpoint each wake', async () => {
    const { bus, wake, state } = open();
    vi.spyOn(state, 'checkpoint').mockRejectedValueOnce(new Error('Locked'));
    const saves = vi.spyOn(state, 'advanceCheckpoint');
    const heard = listen(bus);
    await expect.poll(() => heard.errors).toEqual([new Error('Locked')]);
    for (let n = 1; n <= 10; n++) {
      await wake(`d${n}`);
      await expect.poll(() => heard.wakes, { interval: 1 }).toHaveLength(n);
    }
    expect(saves.mock.calls.length).toBeLessThan(3);
  });
});

describeKafka('Kafka', () => {
  let broker, securePort, certificate;
  beforeAll(async () => {
    const [port, controller] = [await freePort(), await freePort()];
    securePort = await freePort();
    certificate = await makeCertificate();
    const keystore = newPath();
    writeFileSync(keystore, certificate.key + certificate.cert);
    const at = (listener, number) => `${listener}://127.0.0.1:${number}`;
    const properties = {
      listeners: [
        at('PLAINTEXT', port),
        at('SASL_SSL', securePort),
        at('CONTROLLER', controller),
      ].join(),
      'controller.quorum.voters': `1@127.0.0.1:${controller}`,
      'listener.security.protocol.map':
        'PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT',
      'auto.create.topics.enable': 'false',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': keystore,
      'sasl.enabled.mechanisms': 'PLAIN',
      'listener.name.sasl_ssl.plain.sasl.jaas.config':
        'org.apache.kafka.common.security.plain.PlainLoginModule required user_almanac="right" user_guest="right";',
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS;User:almanac',
    };
    broker = await startKafka({ port, properties });
  });
  afterAll(() => broker?.stop());

  const plainClient = () => new Kafka({ brokers: broker.brokers, logLevel: logLevel.NOTHING });

  function open(topic = uniqueName()) {
    const bus = openKafkaBus({ brokers: broker.brokers, topic, groupId: topic });
    onTestFinished(() => bus.close());
    return {
      bus,
      topic,
      wake: (...ids) => bus.publish(ids.map((deliveryId) => ({ deliveryId, position: '01' }))),
      async sendMalformed() {
        const producer = plainClient().producer();
        await producer.connect();
        // The key puts it ahead of the next wake, in the same partition.
        await producer.send({ topic, messages: [{ key: 'after', value: '{"deliveryId":7' }] });
        await producer.disconnect();
      },
    };
  }

  busSuite(open);

  test('a malformed message goes to the dead-letter topic', async () => {
    const { bus, topic, sendMalformed } = open();
    await eventually(() => bus.probe());
    await sendMalformed();
    listen(bus);
    const letters: string[] = [];
    const reader = plainClient().consumer({ groupId: uniqueName(), maxWaitTimeInMs: 100 });
    onTestFinished(() => reader.disconnect());
    await reader.subscribe({ topic: `${topic}.dead-letter`, fromBeginning: true });
    await reader.run({
      eachMessage: async ({ message }) => void letters.push(String(message.value)),
    });
    await expect.poll(() => letters).toEqual(['{"deliveryId":7']);
  });

  test('compressed batches from another producer are set aside too', async () => {
    const { bus, topic, wake } = open();
    await eventually(() => bus.probe());
    const producer = plainClient().producer();
    await producer.connect();
    for (const format of Object.keys(FRAMES)) {
      const messages = ['one', 'two'].map((value) => ({ key: 'after', value }));
      await producer.send({ topic, messages, compression: teachToCompress(format) });
    }
    await producer.disconnect();
    await wake('after');
    const heard = listen(bus);
    await expect.poll(() => heard.wakes).toEqual(['after']);
    expect(heard.malformed.map((reason) => /^Offset (\d+)/.exec(reason)[1]).join('')).toBe(
      '012345',
    );
  });

  test('two mailers share the wakes, and one takes over when the other leaves', async () => {
    const { bus, topic, wake } = open();
    const [one, two] = [listen(bus), listen(open(topic).bus)];
    const round = (name) => Array.from({ length: 30 }, (_, n) => `${name}${n}`);
    await expect
      .poll(() => wake(...round('a')).then(() => one.wakes.length * two.wakes.length), {
        interval: 300,
      })
      .toBeGreaterThan(0);
    await two.stop();
    await wake(...round('b'));
    await expect.poll(() => one.wakes).toEqual(expect.arrayContaining(round('b')));
  });

  // librdkafka's mock cluster, which stands in where there is no Java, has no TLS or topic settings.
  if (basename(program) === 'java') {
    test.each(['snappy', 'lz4', 'zstd'])(
      'hears wakes that the broker keeps in %s',
      async (value) => {
        const { bus, topic, wake } = open();
        const admin = plainClient().admin();
        onTestFinished(() => admin.disconnect());
        const configEntries = [{ name: 'compression.type', value }];
        await admin.createTopics({ topics: [{ topic, configEntries }], waitForLeaders: false });
        // A batch of these spans several blocks of each format.
        const ids = Array.from({ length: 1000 }, (_, n) => uniqueName() + String(n).repeat(100));
        await eventually(() => wake(...ids));
        const heard = listen(bus);
        await expect.poll(() => new Set(heard.wakes)).toEqual(new Set(ids));
      },
    );

    test('signs in over TLS', async () => {
      function as(password: string, tls) {
        const sasl = { mechanism: 'plain', username: 'almanac', password } as const;
        const brokers = [`127.0.0.1:${securePort}`];
        const bus = openKafkaBus({ brokers, topic: 'secure', groupId: 'secure', tls, sasl });
        onTestFinished(() => bus.close());
        return bus;
      }
      const trusting = { ca: certificate.cert };
      const bus = as('right', trusting);
      await eventually(() => bus.publish([{ deliveryId: 'a', position: '01' }]));
      const heard = listen(bus);
      await expect.poll(() => heard.wakes).toContain('a');
      await expect(as('wrong', trusting).probe()).rejects.toThrow(
        'Kafka: access denied (the sign-in was refused)',
      );
      await expect(as('right', true).probe()).rejects.toThrow('Kafka is unreachable');
    });

    test('a user without rights is told so', async () => {
      const sasl = { mechanism: 'plain', username: 'guest', password: 'right' } as const;
      const brokers = [`127.0.0.1:${securePort}`];
      const tls = { ca: certificate.cert };
      const bus = openKafkaBus({ brokers, topic: 'secure', groupId: 'secure', tls, sasl });
      onTestFinished(() => bus.close());
      const message = expect.stringContaining('Kafka: access denied (Almanac needs a user who');
      await expect(bus.publish([{ deliveryId: 'a', position: '01' }])).rejects.toMatchObject({
        message,
      });
      const heard = listen(bus);
      await expect.poll(() => heard.errors[0]).toMatchObject({ message });
    });
  }

  test('is unavailable while the broker is frozen or dead, and then recovers', async () => {
    const { bus, wake } = open();
    const heard = listen(bus);
    async function carries(id: string) {
      await eventually(() => wake(id));
      await expect.poll(() => heard.wakes, { timeout: 90_000 }).toContain(id);
    }
    const fails = () => expectUnavailable('Kafka', { publish: wake('unsure'), probe: bus.probe() });

    await carries('before');
    await whileFrozen(broker, fails);
    await carries('thawed');
    heard.errors.length = 0;
    await broker.halt();
    await fails();
    await expect.poll(() => heard.errors[0]).toMatchObject({ service: 'Kafka' });
    await broker.resume();
    await carries('restarted');
  });
});
