import { blocksOf } from '../blocks.ts';
import type { S3Config } from '../port.ts';
import { storageTransport } from '../storage.ts';
import type { Transport } from '../transport.ts';
import { notS3, s3Client } from './client.ts';
import { PART_BYTES, putInParts } from './multipart.ts';

export function openS3(config: S3Config, patienceMs: number): Transport {
  const client = s3Client(config);
  const unstopped = { patienceMs, signals: [] };

  return storageTransport({
    async put(file, _messageId, signal) {
      const bounds = { patienceMs, signals: [signal] };
      const object = { path: client.pathOf(file.name), contentType: file.contentType };
      const blocks = blocksOf(file, PART_BYTES, signal);
      try {
        const first = await blocks.next();
        const body = first.done ? Buffer.alloc(0) : first.value;
        if (body.length === PART_BYTES) {
          return await putInParts(client, object, startingWith(body, blocks), bounds);
        }
        const { etag } = await client.request({ method: 'PUT', ...object, body }, bounds);
        if (!etag) throw notS3();
      } finally {
        await blocks.return(undefined);
      }
    },

    async remove(name) {
      await client.request({ method: 'DELETE', path: client.pathOf(name) }, unstopped);
    },

    /** Asks for an object that is not there. Keys that may only write are told `AccessDenied`. */
    async probe() {
      const path = client.pathOf('.almanac-probe');
      const tolerated = ['NoSuchKey', 'AccessDenied'];
      const { etag, xml } = await client.request({ method: 'GET', path, tolerated }, unstopped);
      if (!etag && xml?.name !== 'Error') throw notS3();
    },

    close: async () => client.close(),
  });
}

async function* startingWith(first: Buffer, rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield first;
  yield* rest;
}
