import type { EachMessagePayload } from 'kafkajs';
import { z } from 'zod';
import { parsed } from '../../contracts/validation.ts';
import { pause } from '../pause.ts';
import { createClient, type KafkaSettings, outage } from './kafka-client.ts';
import { deadLetterTopic, kafkaSender } from './kafka-sender.ts';
import type { Bus, Consumer } from './port.ts';

const FORMAT = 1;
const RETRY_MS = 1000;
const CHECK_EVERY_MS = 5000;
const SEND_BATCH = 1000;
/**
 * How much of a malformed message is kept. It is enough to find its sender, and fits any broker's
 * limit.
 */
const DEAD_LETTER_BYTES = 64 * 1024;
/** A dead mailer's partitions move on after 6 s, the least that brokers allow by default. */
const GROUP_TIMING = {
  sessionTimeout: 6000,
  rebalanceTimeout: 10_000,
  heartbeatInterval: 1000,
  // kafkajs sends heartbeats only between fetches.
  maxWaitTimeInMs: 1000,
};

const wakeMessage = z.object({ deliveryId: z.string().min(1).max(500) });

export function openKafkaBus(settings: KafkaSettings): Bus {
  const { topic, groupId } = settings;
  const sender = kafkaSender(settings);

  async function setAside({ partition, message }: EachMessagePayload): Promise<void> {
    const headers = { topic, partition: String(partition), offset: message.offset };
    const value = message.value?.subarray(0, DEAD_LETTER_BYTES) ?? null;
    await sender.send(deadLetterTopic(topic), [{ value, headers }]);
  }

  /** Never throws, because kafkajs would offer the same message again for ever. */
  async function handle(payload: EachMessagePayload, consumer: Consumer): Promise<void> {
    const { partition, message } = payload;
    const wake = parsed(wakeMessage, String(message.value));
    try {
      if (wake) return consumer.onWake(wake);
      await setAside(payload);
    } catch (error) {
      consumer.onError(error);
    }
    if (!wake) {
      consumer.onMalformed(
        `Offset ${message.offset} in partition ${partition} of ${topic} is no wake`,
      );
    }
  }

  /** One membership of the group. It ends when `signal` aborts, and throws when it breaks. */
  async function takePart(consumer: Consumer, signal: AbortSignal): Promise<void> {
    const { kafka, discard } = createClient(settings);
    const retry = { retries: 5, maxRetryTime: 1000, restartOnFailure: async () => false };
    const member = kafka.consumer({ groupId, ...GROUP_TIMING, retry });
    const over = new AbortController();
    let leave = (): void => {};

    async function join(): Promise<void> {
      await sender.check();
      await member.connect();
      await member.subscribe({ topic, fromBeginning: true });
      if (over.signal.aborted) return;
      await member.run({ eachMessage: (payload) => handle(payload, consumer) });
      // By itself, kafkajs would take minutes to give up on a frozen broker.
      for (;;) {
        await pause(CHECK_EVERY_MS, over.signal);
        if (over.signal.aborted) return;
        await sender.check();
      }
    }

    try {
      await new Promise<void>((resolve, reject) => {
        leave = resolve;
        signal.addEventListener('abort', leave);
        member.on(member.events.CRASH, ({ payload }) => reject(payload.error));
        join().catch(reject);
      });
    } finally {
      over.abort();
      signal.removeEventListener('abort', leave);
      await discard(member);
    }
  }

  return {
    async publish(wakes) {
      const messages = wakes.map(({ deliveryId, position }) => ({
        key: deliveryId,
        value: JSON.stringify({ format: FORMAT, deliveryId, position }),
      }));
      for (let start = 0; start < messages.length; start += SEND_BATCH) {
        await sender.send(topic, messages.slice(start, start + SEND_BATCH));
      }
    },

    async consume(consumer, signal) {
      while (!signal.aborted) {
        await takePart(consumer, signal).catch((error: unknown) => {
          consumer.onError(outage(error));
        });
        await pause(RETRY_MS, signal);
      }
    },

    probe: sender.check,
    close: sender.close,
  };
}
