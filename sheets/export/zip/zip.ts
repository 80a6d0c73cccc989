import { joinCrcs } from './crc.ts';
import { deflatePiece, LAST_BLOCK, type Deflated } from './deflate.ts';
import { centralDirectory, dataDescriptor, localHeader, type Entry } from './records.ts';

/** Consecutive pieces with one name make one entry. */
export interface ZipPiece extends Deflated {
  name: string;
}

export function textPiece(name: string, text: string): ZipPiece {
  return { name, ...deflatePiece(Buffer.from(text)) };
}

/** The directory comes last, so an archive whose pieces fail is never a valid one. */
export async function* zip(pieces: AsyncIterable<ZipPiece>): AsyncGenerator<Uint8Array> {
  const entries: Entry[] = [];
  let offset = 0;

  function counted(bytes: Uint8Array): Uint8Array {
    offset += bytes.length;
    return bytes;
  }

  for await (const piece of pieces) {
    let entry = entries.at(-1);
    if (entry?.name !== piece.name) {
      if (entry) yield counted(entryEnd(entry));
      entry = { name: piece.name, offset, crc: 0, size: 0, packedSize: LAST_BLOCK.length };
      entries.push(entry);
      yield counted(localHeader(entry.name));
    }
    entry.crc = joinCrcs(entry.crc, piece.crc, piece.size);
    entry.size += piece.size;
    entry.packedSize += piece.bytes.length;
    yield counted(piece.bytes);
  }
  const last = entries.at(-1);
  if (last) yield counted(entryEnd(last));
  yield centralDirectory(entries, offset);
}

function entryEnd(entry: Entry): Buffer {
  return Buffer.concat([LAST_BLOCK, dataDescriptor(entry)]);
}
