import { constants, crc32, deflateRawSync } from 'node:zlib';

/** A stretch of a zip entry. */
export interface Deflated {
  bytes: Uint8Array;
  /** Of the bytes before deflating, as is `crc`. */
  size: number;
  crc: number;
}

/** An empty final block, which ends a run of pieces. */
export const LAST_BLOCK = Uint8Array.of(0x03, 0x00);

/**
 * Deflates without marking the end, so that pieces which several threads made join into one stream.
 * Left to a zip library, all of a sheet's XML would pass through the main thread.
 */
export function deflatePiece(plain: Uint8Array): Deflated {
  const packed = deflateRawSync(plain, {
    level: constants.Z_BEST_SPEED,
    finishFlush: constants.Z_SYNC_FLUSH,
    chunkSize: Math.max(plain.length >>> 2, 1024),
  });
  // A small result sits in Buffer's shared pool, which cannot be handed to another thread.
  const bytes = packed.buffer.byteLength > Buffer.poolSize ? packed : new Uint8Array(packed);
  return { bytes, size: plain.length, crc: crc32(plain) };
}
