import { Decompress } from 'fzstd';
import kafkajs from 'kafkajs';
import snappyCodec from 'kafkajs-snappy';
import lz4 from 'lz4js';

const { CompressionCodecs, CompressionTypes } = kafkajs;

/** A megabyte of zstd can unpack to 30 GB. The other formats cannot outgrow gzip. */
const MAX_ZSTD_MB = 64;

async function decompressLz4(batch: Buffer): Promise<Buffer> {
  return Buffer.from(lz4.decompress(batch));
}

async function decompressZstd(batch: Buffer): Promise<Buffer> {
  const blocks: Uint8Array[] = [];
  let size = 0;
  const reader = new Decompress((block) => {
    size += block.length;
    if (size > MAX_ZSTD_MB * 1024 * 1024) {
      throw new Error(`A batch on the topic unpacks to more than ${MAX_ZSTD_MB} MB`);
    }
    blocks.push(block);
  });
  reader.push(batch, true);
  return Buffer.concat(blocks);
}

/**
 * kafkajs reads only gzip by itself, and cannot get past a batch that it cannot read. Almanac
 * compresses nothing, but the broker or another producer may.
 */
export function registerCodecs(): void {
  CompressionCodecs[CompressionTypes.Snappy] = snappyCodec;
  CompressionCodecs[CompressionTypes.LZ4] = () => ({ decompress: decompressLz4 });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({ decompress: decompressZstd });
}
