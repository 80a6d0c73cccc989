import { Zip, type ZipInputFile } from 'fflate';
import { deflatePiece, LAST_BLOCK, type Deflated } from './deflate.ts';

/** Consecutive pieces with one name make one entry. */
export interface ZipPiece extends Deflated {
  name: string;
}

export function textPiece(name: string, text: string): ZipPiece {
  return { name, ...deflatePiece(Buffer.from(text)) };
}

const DEFLATED = 8;
/** A fixed date, so that the same rows always make the same file. */
const MODIFIED = new Date(1980, 0, 1);

/** The directory comes last, so an archive whose pieces fail is never a valid one. */
export async function* zip(pieces: AsyncIterable<ZipPiece>): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const archive = new Zip((error, bytes) => {
    if (error) throw error;
    output.push(bytes);
  });
  let entry: ZipInputFile | undefined;
  // fflate sets an entry's `ondata` when it is added, and takes the deflated bytes through it.
  const write = (bytes: Uint8Array, isLast: boolean): void =>
    entry?.ondata?.(null, bytes as Uint8Array<ArrayBuffer>, isLast);

  for await (const piece of pieces) {
    if (entry?.filename !== piece.name) {
      write(LAST_BLOCK, true);
      entry = { filename: piece.name, compression: DEFLATED, mtime: MODIFIED, crc: 0, size: 0 };
      archive.add(entry);
    }
    entry.crc = joinCrcs(entry.crc, piece.crc, piece.size);
    entry.size += piece.size;
    write(piece.bytes, false);
    yield* output.splice(0);
  }
  write(LAST_BLOCK, true);
  archive.end();
  yield* output;
}

/* A CRC-32 is a polynomial over GF(2), held here with x^0 in the top bit. */
const POLYNOMIAL = 0xedb88320;
const X_TO_THE_8TH = 1 << 23;

function multiply(a: number, b: number): number {
  let product = 0;
  let shifted = b;
  for (let bit = 31; bit >= 0; bit--) {
    if ((a >>> bit) & 1) product ^= shifted;
    shifted = shifted & 1 ? (shifted >>> 1) ^ POLYNOMIAL : shifted >>> 1;
  }
  return product;
}

/** The CRC-32 of two stretches of bytes in a row: the first one's, times x^8 per later byte. */
function joinCrcs(first: number, second: number, secondSize: number): number {
  let crc = first;
  let power = X_TO_THE_8TH;
  for (let left = secondSize; left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) crc = multiply(crc, power);
    power = multiply(power, power);
  }
  return (crc ^ second) >>> 0;
}
