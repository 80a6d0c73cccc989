import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import type { RowChunk } from '../../contracts/rows.ts';
import { QueryError } from '../errors.ts';

const CHUNKS_IN_MEMORY = 16;

/**
 * Reads every chunk at once, and gives them back later. All but the first few wait in a file that
 * has no name, so that killing the process leaves nothing behind.
 */
export function spool(chunks: Iterable<RowChunk>, pathPrefix: string): Iterable<RowChunk> {
  const held: RowChunk[] = [];
  const filed: { length: number; rows: number }[] = [];
  let file: number | undefined;

  try {
    for (const chunk of chunks) {
      if (held.length < CHUNKS_IN_MEMORY) {
        held.push(chunk);
        continue;
      }
      file ??= openNameless(`${pathPrefix}-spool-${randomUUID()}`);
      writeFileSync(file, chunk.bytes);
      filed.push({ length: chunk.bytes.length, rows: chunk.rows });
    }
  } catch (error) {
    if (file !== undefined) closeSync(file);
    if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    throw new QueryError('size_limit', 'The disk is full, so the result could not be kept.');
  }

  return (function* replay() {
    yield* held;
    if (file === undefined) return;
    let position = 0;
    for (const { length, rows } of filed) {
      const bytes = Buffer.allocUnsafe(length);
      if (readSync(file, bytes, 0, length, position) < length) {
        throw new Error('The spooled result could not be read back');
      }
      position += length;
      yield { bytes, rows };
    }
    closeSync(file);
  })();
}

function openNameless(path: string): number {
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
