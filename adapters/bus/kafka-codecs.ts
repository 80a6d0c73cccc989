import { createRequire } from 'node:module';
import kafkajs from 'kafkajs';

type EncodeRecord = (record: { offsetDelta: number; value: Buffer | null }) => { buffer: Buffer };

const { CompressionCodecs, CompressionTypes } = kafkajs;
const COUNT_BYTES = 4;

const require = createRequire(import.meta.url);
const encodeRecord = require('kafkajs/src/protocol/recordBatch/record/v0') as EncodeRecord;

/** As many records as the batch holds, of which the first has all its compressed bytes. */
async function decompress(compressed: Buffer): Promise<Buffer> {
  // kafkajs gives a view of the batch, in which the number of records stands just before them.
  const count = new DataView(compressed.buffer).getInt32(compressed.byteOffset - COUNT_BYTES);
  const records = Array.from({ length: count }, (_, offsetDelta) =>
    encodeRecord({ offsetDelta, value: offsetDelta === 0 ? compressed : null }),
  );
  return Buffer.concat(records.map(({ buffer }) => buffer));
}

/**
 * kafkajs reads only gzip, and a batch in another compression fails every fetch that meets it, for
 * ever. No wake is sent that way, so such a batch is passed on as messages that are no wakes.
 */
export function passUnreadableBatches(): void {
  const { Snappy, LZ4, ZSTD } = CompressionTypes;
  for (const type of [Snappy, LZ4, ZSTD] as const) CompressionCodecs[type] = () => ({ decompress });
}
