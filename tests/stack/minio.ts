import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeXML } from 'entities';
import { LOOPBACK } from './ports.ts';
import { run } from './processes.ts';
import { requireProgram } from './programs.ts';
import { type Service, startService, uniqueName } from './service.ts';

/** What `describeWith` must be given. */
export const MINIO_PROGRAMS = ['minio', 'curl'] as const;

const KEYS = { region: 'us-east-1', accessKeyId: 'almanac', secretAccessKey: 'a/secret+key=1234' };
const EMPTY_SHA256 = createHash('sha256').digest('hex');

/** It is read with curl, which shares no code with Almanac. */
export interface Bucket {
  name: string;
  /** The settings of a destination that writes under this prefix. */
  settings(prefix?: string): typeof KEYS & { type: 's3'; url: string };
  keys(): Promise<string[]>;
  read(key: string): Promise<Buffer>;
  contentType(key: string): Promise<string>;
  /** This key's multipart uploads that were neither completed nor aborted. */
  unfinished(key: string): Promise<string[]>;
}

export interface Minio extends Service {
  url: string;
  newBucket(): Promise<Bucket>;
}

/** With `domain`, it also serves each bucket at `BUCKET.domain`. */
export async function startMinio({ domain }: { domain?: string } = {}): Promise<Minio> {
  const [command, curl] = await Promise.all(MINIO_PROGRAMS.map(requireProgram));
  const service = await startService(
    {
      name: 'MinIO',
      prepare: async ({ port, folder }) => ({
        command,
        args: ['server', '--quiet', '--address', `${LOOPBACK}:${port}`, join(folder, 'data')],
        env: {
          HOME: folder,
          MINIO_ROOT_USER: KEYS.accessKeyId,
          MINIO_ROOT_PASSWORD: KEYS.secretAccessKey,
          MINIO_UPDATE: 'off',
          MINIO_BROWSER: 'off',
          ...(domain && { MINIO_DOMAIN: domain }),
        },
        ready: async () => (await fetch(`http://${LOOPBACK}:${port}/minio/health/cluster`)).ok,
      }),
    },
    {},
  );
  const url = `http://${LOOPBACK}:${service.port}`;

  function ask(path: string, ...args: string[]): Promise<string> {
    const signing = [
      ['--aws-sigv4', `aws:amz:${KEYS.region}:s3`],
      ['--user', `${KEYS.accessKeyId}:${KEYS.secretAccessKey}`],
      ['--header', `x-amz-content-sha256: ${EMPTY_SHA256}`],
    ].flat();
    const manner = ['--silent', '--show-error', '--fail-with-body', '--noproxy', '*'];
    return run(curl, [...manner, ...signing, ...args, `${url}/${path}`]);
  }

  async function keysAt(path: string): Promise<string[]> {
    const found = (await ask(path)).matchAll(/<Key>(.*?)<\/Key>/g);
    return [...found].map(([, key]) => decodeXML(key));
  }

  async function newBucket(): Promise<Bucket> {
    const name = uniqueName().replace('_', '-');
    await ask(name, '--request', 'PUT');
    const pathOf = (key: string): string => `${name}/${percentEncoded(key)}`;
    return {
      name,
      settings: (prefix = '') => ({ type: 's3', url: `${url}/${name}/${prefix}`, ...KEYS }),
      keys: () => keysAt(name),
      unfinished: (key) =>
        keysAt(`${name}?prefix=${percentEncoded(key).replaceAll('/', '%2F')}&uploads=`),
      async read(key) {
        const file = join(service.folder, uniqueName());
        await ask(pathOf(key), '--output', file);
        return readFile(file).finally(() => rm(file));
      },
      contentType: (key) =>
        ask(pathOf(key), '--output', '/dev/null', '--write-out', '%{content_type}'),
    };
  }

  return Object.assign(service, { url, newBucket });
}

function percentEncoded(key: string): string {
  return key.replace(/[^\w./~-]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
