import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary file. It loses its name before it holds anything, so it is gone however the process ends. */
export async function openNameless(): Promise<FileHandle> {
  const path = join(tmpdir(), `almanac-rows-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}
