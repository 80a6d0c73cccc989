// What the tests of every destination share.
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import {
  type DestinationConfig,
  DestinationError,
  type Message,
  type OutgoingFile,
} from './port.ts';
import { connect } from './transports.ts';

export const MB = 1024 * 1024;

export function fileOf(name: string, content: string | Buffer): OutgoingFile {
  return { name, contentType: 'text/csv', open: async () => [Buffer.from(content)] };
}

export function messageOf(files: OutgoingFile[] = [], fields: Partial<Message> = {}): Message {
  return {
    id: randomUUID(),
    deliveryId: 'delivery-1',
    reportId: 'report-1',
    reportName: 'Sales',
    startDate: '2026-11-01',
    endDate: '2026-11-30',
    key: null,
    subject: 'Sales in November',
    figures: [{ label: 'Revenue', value: '$1,234.50' }],
    sections: [{ title: 'Orders', rowCount: 3 }],
    warnings: [],
    link: 'https://almanac.example/deliveries/delivery-1',
    files,
    ...fields,
  };
}

export interface Attempt {
  signal?: AbortSignal;
  patienceMs?: number;
}

export async function send(
  config: DestinationConfig,
  message: Message,
  { signal = new AbortController().signal, patienceMs }: Attempt = {},
): Promise<void> {
  const connection = connect(config, patienceMs);
  await connection.send(message, signal).finally(() => connection.close());
}

export type Failure = DestinationError['circumstances'] & { message: string };

export async function failureOf(work: Promise<unknown>): Promise<Failure> {
  const error = await work.then(
    () => 'It succeeded',
    (thrown: unknown) => thrown,
  );
  expect(error).toBeInstanceOf(DestinationError);
  const { message, circumstances } = error as DestinationError;
  expect(message).not.toMatch(/127\.0\.0\.1|localhost|\.csv|\/tmp/);
  return { message, ...circumstances };
}

export function digestOf(content: Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

/** A file that takes two of S3's parts. `midway` runs once the first has been taken from it. */
export function largeFile(
  name: string,
  midway: () => unknown = () => {},
): OutgoingFile & { digest: string } {
  const content = randomBytes(10 * MB + 17);
  async function* chunks(): AsyncGenerator<Buffer> {
    yield content.subarray(0, 3);
    yield content.subarray(3, 9 * MB);
    await midway();
    yield content.subarray(9 * MB);
  }
  return { name, contentType: 'text/csv', open: async () => chunks(), digest: digestOf(content) };
}
