import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import type { RowChunk } from '../../contracts/rows.ts';
import { QueryError } from '../errors.ts';

const CHUNKS_IN_MEMORY = 16;

/** Holds a result whose column types are known only after its last row. */
export interface Spool {
  add(chunk: RowChunk): void;
  /** The chunks, in the order in which they were added. */
  replay(): Generator<RowChunk>;
  close(): void;
}

/**
 * All but the first few chunks wait in a file that has no name, so that killing the process leaves
 * nothing behind.
 */
export function createSpool(pathPrefix: string): Spool {
  const held: RowChunk[] = [];
  const filed: { length: number; rows: number }[] = [];
  let file: number | undefined;
  let isClosed = false;

  function openFile(): number {
    if (isClosed) throw new Error('The spool is closed');
    return (file ??= openNameless(`${pathPrefix}-spool-${randomUUID()}`));
  }

  function add(chunk: RowChunk): void {
    if (held.length < CHUNKS_IN_MEMORY) return void held.push(chunk);
    try {
      writeFileSync(openFile(), chunk.bytes);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      throw new QueryError('size_limit', 'The disk is full, so the result could not be kept.');
    }
    filed.push({ length: chunk.bytes.length, rows: chunk.rows });
  }

  function* replay(): Generator<RowChunk> {
    yield* held;
    let position = 0;
    for (const { length, rows } of filed) {
      const bytes = Buffer.allocUnsafe(length);
      if (readSync(openFile(), bytes, 0, length, position) < length) {
        throw new Error('The spooled result could not be read back');
      }
      position += length;
      yield { bytes, rows };
    }
  }

  function close(): void {
    if (file !== undefined && !isClosed) closeSync(file);
    isClosed = true;
  }

  return { add, replay, close };
}

function openNameless(path: string): number {
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
