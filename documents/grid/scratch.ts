// Where arranged rows are kept: a few in memory, and more in a temporary file.
import { readSync, writeFileSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { Refusal } from '../../contracts/errors.ts';

export interface Extent {
  position: number;
  length: number;
}

export interface Scratch {
  append(bytes: Uint8Array): Extent;
  read(extent: Extent): Buffer;
}

export function gridTooLarge(): Refusal {
  const message =
    'This result needs more temporary space to be sorted or filtered than MAX_GRID_BYTES leaves. Run the report for fewer rows, or download all of it.';
  return new Refusal(413, 'too_large', message);
}

export function memoryScratch(): Scratch {
  const pieces: Buffer[] = [];
  return {
    append: (bytes) => ({ position: pieces.push(Buffer.from(bytes)) - 1, length: bytes.length }),
    read: ({ position }) => pieces[position] as Buffer,
  };
}

function checkRead(bytesRead: number, { length }: Extent): void {
  if (bytesRead < length) throw new Error('The arranged rows could not be read back');
}

/** For a thread that may block. `room` counts down what may still be written. */
export function fileScratch(file: number, room: { bytes: number }): Scratch {
  let size = 0;
  return {
    append(bytes) {
      room.bytes -= bytes.length;
      if (room.bytes < 0) throw gridTooLarge();
      writeFileSync(file, bytes);
      size += bytes.length;
      return { position: size - bytes.length, length: bytes.length };
    },
    read(extent) {
      const bytes = Buffer.allocUnsafe(extent.length);
      checkRead(readSync(file, bytes, 0, extent.length, extent.position), extent);
      return bytes;
    },
  };
}

export async function readExtent(file: FileHandle, extent: Extent): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(extent.length);
  checkRead((await file.read(bytes, 0, extent.length, extent.position)).bytesRead, extent);
  return bytes;
}
