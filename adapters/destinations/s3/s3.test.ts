import { createHash, randomBytes } from 'node:crypto';
import dns from 'node:dns';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  type Received,
  type Reply,
  startHttpReceiver,
} from '../../../tests/stack/http-receiver.ts';
import { type Minio, MINIO_PROGRAMS, startMinio } from '../../../tests/stack/minio.ts';
import { LOOPBACK } from '../../../tests/stack/ports.ts';
import { describeWith } from '../../../tests/stack/skip.ts';
import { digestOf, failureOf, fileOf, largeFile, messageOf, send } from '../fixtures.suite.ts';
import type { S3Config } from '../port.ts';
import { type Place, serverSuite, storageSuite } from '../storage.suite.ts';
import { probeDestination } from '../transports.ts';
import { PART_BYTES } from './multipart.ts';

const describeMinio = await describeWith(...MINIO_PROGRAMS);

const report = () => messageOf([fileOf('a.csv', 'new')]);

describeMinio('MinIO', () => {
  let server: Minio;
  beforeAll(async () => {
    server = await startMinio({ domain: 'localhost' });
  });
  afterAll(() => server?.stop());

  async function newPlace(): Promise<Place> {
    const bucket = await server.newBucket();
    const prefix = 'finance/month end+/';
    return {
      config: bucket.settings(prefix),
      names: async () => (await bucket.keys()).map((key) => key.replace(prefix, '')).sort(),
      read: (name) => bucket.read(prefix + name),
      unfinished: () => bucket.unfinished(`${prefix}a.csv`),
    };
  }

  storageSuite(newPlace);
  serverSuite(newPlace, () => server);

  it('writes to a virtual-hosted bucket, also a file of exactly one part', async () => {
    // Not every resolver knows that names under localhost are this machine.
    const { lookup } = dns;
    vi.spyOn(dns, 'lookup').mockImplementation(((_host: string, ...rest: [any, any]) =>
      lookup(LOOPBACK, ...rest)) as any);
    const bucket = await server.newBucket();
    const config = { ...bucket.settings(), url: `http://${bucket.name}.localhost:${server.port}` };
    const content = randomBytes(PART_BYTES);
    await probeDestination(config);
    await send(config, messageOf([fileOf('a.csv', content), fileOf('b.csv', 'small')]));
    expect(digestOf(await bucket.read('a.csv'))).toBe(digestOf(content));
    for (const key of ['a.csv', 'b.csv']) expect(await bucket.contentType(key)).toBe('text/csv');
  });

  it('tells wrong keys from a missing bucket, in a delivery and in a probe', async () => {
    const config = (await server.newBucket()).settings();
    const refused = { message: 'The server refused the access keys (HTTP 403)', temporary: true };
    const missing = { message: 'The bucket does not exist (HTTP 404)', temporary: false };
    for (const [wrong, failure] of [
      [{ secretAccessKey: 'wrong' }, refused],
      [{ accessKeyId: 'wrong' }, refused],
      [{ url: `${server.url}/missing` }, missing],
    ] as const) {
      expect(await failureOf(send({ ...config, ...wrong }, report()))).toMatchObject(failure);
      expect(await failureOf(probeDestination({ ...config, ...wrong }))).toMatchObject(failure);
    }
  });
});

describe('answers that MinIO cannot be made to give', () => {
  async function serving(reply: (request: Received) => Reply) {
    const receiver = await startHttpReceiver(reply);
    onTestFinished(receiver.stop);
    const keys = { region: 'us-east-1', accessKeyId: 'id', secretAccessKey: 'secret' };
    const config: S3Config = { type: 's3', url: `${receiver.url}/bucket`, ...keys };
    return { config, requests: receiver.requests };
  }

  it.each([
    ['an error', '\n <Error><Code>InternalError</Code><Message>Try again</Message></Error>'],
    ['a cut answer', '<CompleteMultipartUploadResult><Key>'],
  ])('takes %s in the 200 that completes an upload as a failure, and aborts', async (_, body) => {
    const { config, requests } = await serving(({ method, path }) => {
      if (path.endsWith('?uploads=')) return { status: 200, body: '<R><UploadId>7</UploadId></R>' };
      return { status: 200, headers: { etag: '"1"' }, body: method === 'POST' ? body : '' };
    });
    expect((await failureOf(send(config, messageOf([largeFile('a.csv')])))).temporary).toBe(true);
    expect(requests.at(-1)).toMatchObject({ method: 'DELETE', path: '/bucket/a.csv?uploadId=7' });

    const parts = requests.filter(({ method }) => method === 'PUT');
    expect(parts).toHaveLength(2);
    for (const { headers, body: part } of parts) {
      expect(headers['x-amz-content-sha256']).toBe(digestOf(part));
      expect(headers['content-md5']).toBe(createHash('md5').update(part).digest('base64'));
    }
  });

  it('does not take a web server that says yes to everything for a bucket', async () => {
    const { config } = await serving(() => ({ status: 200, body: '<html>Welcome</html>' }));
    expect((await failureOf(send(config, report()))).message).toContain('did not answer as S3');
    expect((await failureOf(probeDestination(config))).message).toContain('did not answer as S3');
  });

  it('does not follow a redirect to another region', async () => {
    const body = '<Error><Code>PermanentRedirect</Code></Error>';
    const { config, requests } = await serving(() => ({
      status: 301,
      headers: { location: '/elsewhere' },
      body,
    }));
    expect(await failureOf(send(config, report()))).toMatchObject({
      message: 'The bucket is in another region (HTTP 301)',
      temporary: false,
    });
    expect(requests).toHaveLength(1);
  });
});
