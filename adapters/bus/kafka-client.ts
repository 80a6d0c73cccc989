import { createRequire } from 'node:module';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls, type ConnectionOptions } from 'node:tls';
import kafkajs, { type ISocketFactory, type Kafka, type SASLOptions } from 'kafkajs';
import { accessDenied, Unavailable } from '../../contracts/errors.ts';
import { within } from '../watchdog.ts';
import { registerCodecs } from './kafka-codecs.ts';

export interface KafkaSettings {
  /** Each as `host:port`. */
  brokers: string[];
  topic: string;
  groupId: string;
  /** `true` trusts the usual authorities. Certificates and the key are PEM text. */
  tls?: boolean | Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'rejectUnauthorized'>;
  sasl?: {
    mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512';
    username: string;
    password: string;
  };
}

/** A client that is thrown away after a failure, since kafkajs does not recover from every one. */
export interface Client {
  kafka: Kafka;
  /** Gives `leaving` a moment, then cuts every connection. kafkajs would wait for a frozen broker. */
  discard(...leaving: { disconnect(): Promise<void> }[]): Promise<void>;
}

const LEAVE_MS = 2000;

stopIdleSpinning();
registerCodecs();

export function createClient({ brokers, tls, sasl }: KafkaSettings): Client {
  const sockets = new Set<Socket>();
  let discarded = false;

  const socketFactory: ISocketFactory = ({ host, port, ssl, onConnect }) => {
    if (discarded) throw new Error('The client is closed');
    const servername = isIP(host) ? undefined : host;
    const socket = ssl
      ? connectTls({ host, port, servername, ...ssl }, onConnect)
      : connect({ host, port }, onConnect);
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    return socket.setNoDelay(true).setKeepAlive(true, 30_000);
  };

  return {
    kafka: new kafkajs.Kafka({
      clientId: 'almanac',
      brokers,
      ssl: tls,
      sasl: sasl as SASLOptions | undefined,
      socketFactory,
      connectionTimeout: 2500,
      requestTimeout: 20_000,
      retry: { retries: 3, initialRetryTime: 100, maxRetryTime: 500 },
      logLevel: kafkajs.logLevel.NOTHING,
      logCreator: () => () => {},
    }),

    async discard(...leaving) {
      const left = Promise.allSettled(leaving.map((part) => part.disconnect()));
      await within(LEAVE_MS, left).catch(() => {});
      discarded = true;
      for (const socket of sockets) socket.destroy(new Error('The client is closed'));
    },
  };
}

/**
 * kafkajs 2.2.4 checks an empty request queue every millisecond for ever, which costs CPU on each
 * connection and makes newer Nodes warn of a negative timeout. Queuing a request starts it again.
 */
function stopIdleSpinning(): void {
  interface Queue {
    pending: unknown[];
    scheduleCheckPendingRequests(): void;
  }
  const require = createRequire(import.meta.url);
  const { prototype } = require('kafkajs/src/network/requestQueue') as { prototype: Queue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function (this: Queue) {
    if (this.pending.length > 0) schedule.call(this);
  };
}

export const SERVICE = 'Kafka';

export function outage(error: unknown): Unavailable {
  const why = denialIn(error);
  if (why) return accessDenied(SERVICE, why, error instanceof Unavailable ? error.cause : error);
  return error instanceof Unavailable ? error : new Unavailable(SERVICE, error);
}

/** kafkajs wraps the broker's refusal in the errors of its retries. */
function denialIn(error: unknown): string | null {
  if (!(error instanceof Error)) return null;
  if (error.name === 'KafkaJSSASLAuthenticationError') return 'the sign-in was refused';
  if ('type' in error && String(error.type).endsWith('_AUTHORIZATION_FAILED')) {
    return 'Almanac needs a user who may use its topics and its group';
  }
  return denialIn(error.cause);
}
