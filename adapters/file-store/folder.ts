import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, mkdirSync } from 'node:fs';
import * as fs from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { codeOf, diskFull } from '../faults.ts';
import { checkFileId, checkRepeat, isFileId } from './ids.ts';
import type { Bytes, FileInfo, FileStore, Written } from './port.ts';

/** No id holds a `~`, so files being written can be neither read nor listed. */
const UNFINISHED = '~unfinished';
const READ_CHUNK = 256 * 1024;

export function openFolderFileStore(dir: string): FileStore {
  const root = resolve(dir);
  const unfinished = join(root, UNFINISHED);
  mkdirSync(unfinished, { recursive: true, mode: 0o700 });

  async function stat(id: string): Promise<FileInfo | null> {
    const stats = isFileId(id) ? await orNull(fs.stat(join(root, id))) : null;
    return stats?.isFile() ? { id, size: stats.size, createdAt: stats.mtime.toISOString() } : null;
  }

  async function* walk(folder: string, prefix: string): AsyncIterable<FileInfo> {
    const found = await orNull(fs.readdir(join(root, folder), { withFileTypes: true }));
    for (const entry of found ?? []) {
      const id = folder + entry.name;
      if (!isFileId(id) || !(id.startsWith(prefix) || prefix.startsWith(`${id}/`))) continue;
      if (entry.isDirectory()) yield* walk(`${id}/`, prefix);
      else if (id.startsWith(prefix)) {
        const info = await stat(id);
        if (info) yield info;
      }
    }
  }

  return {
    async write(id, source, createdAt) {
      checkFileId(id);
      const temporary = join(unfinished, randomUUID());
      const path = join(root, id);
      try {
        const written = await writeSynced(temporary, source);
        if (createdAt) await fs.utimes(temporary, createdAt, createdAt);
        if (await stat(id)) checkRepeat(id, await digestOf(path), written.sha256);
        else await moveSynced(temporary, path);
        return written;
      } catch (error) {
        throw codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT' ? diskFull() : error;
      } finally {
        await orNull(fs.unlink(temporary));
      }
    },

    async read(id, start = 0) {
      const file = (await stat(id)) && (await orNull(fs.open(join(root, id))));
      return file?.createReadStream({ start, highWaterMark: READ_CHUNK }) ?? null;
    },

    stat,
    list: (prefix) => walk('', prefix),

    async delete(id) {
      if (await stat(id)) await orNull(fs.unlink(join(root, id)));
    },

    async purgeUnfinished(time) {
      for (const name of await fs.readdir(unfinished)) {
        const path = join(unfinished, name);
        const stats = await orNull(fs.stat(path));
        if (stats && stats.mtimeMs < Date.parse(time)) await orNull(fs.unlink(path));
      }
    },

    async probe() {
      const { bavail, blocks, bsize } = await fs.statfs(root);
      return { freeBytes: bavail * bsize, totalBytes: blocks * bsize };
    },
  };
}

/** Writes a new file that only its owner can read, and waits until the disk has it. */
export async function writeSynced(path: string, source: Bytes): Promise<Written> {
  const hash = createHash('sha256');
  let size = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of source) {
      hash.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  await fs.writeFile(path, measured(), { flag: 'wx', mode: 0o600, flush: true });
  return { size, sha256: hash.digest('hex') };
}

/** A new name is durable only once its folder is synced, and so is a new folder's. */
async function moveSynced(from: string, to: string): Promise<void> {
  const firstCreated = await fs.mkdir(dirname(to), { recursive: true, mode: 0o700 });
  await fs.rename(from, to);
  // Windows cannot open a folder, and journals the names itself.
  if (process.platform === 'win32') return;
  const top = dirname(firstCreated ?? to);
  for (let folder = dirname(to); ; folder = dirname(folder)) {
    const handle = await fs.open(folder);
    await handle.sync().finally(() => handle.close());
    if (folder === top) return;
  }
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

async function orNull<T>(access: Promise<T>): Promise<T | null> {
  try {
    return await access;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw error;
  }
}
