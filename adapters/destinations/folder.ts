import * as fs from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf } from '../../contracts/errors.ts';
import { codeOf } from '../faults.ts';
import { isInside } from './addresses.ts';
import { blocksOf } from './blocks.ts';
import { final, temporary } from './failures.ts';
import { isUnfinished, type Leftover, sweeper, unfinishedName } from './leftovers.ts';
import { type Bounds, briefly, patiently } from './patience.ts';
import { DestinationError, type FolderConfig } from './port.ts';
import { storageTransport } from './storage.ts';
import type { Transport } from './transport.ts';

const BLOCK_BYTES = 1024 * 1024;

const FAULTS: Record<string, [typeof final, string]> = {
  EACCES: [temporary, 'Almanac may not write to the folder'],
  EPERM: [temporary, 'Almanac may not write to the folder'],
  EROFS: [temporary, 'The folder is read-only'],
  ENOSPC: [temporary, "The folder's disk is full"],
  EDQUOT: [temporary, "The folder's quota is used up"],
  ENOTDIR: [final, "A part of the folder's path is a file"],
  EISDIR: [final, "A folder has the file's name"],
  ELOOP: [final, "The folder's path has a loop of symbolic links"],
  ENAMETOOLONG: [final, "The file's name or path is too long for the disk"],
  EINVAL: [final, "The disk does not take the file's name"],
};

export function openFolder(config: FolderConfig, patienceMs: number): Transport {
  const sweep = sweeper();
  const unstopped = { patienceMs, signals: [] };

  return storageTransport({
    async put(file, messageId, signal) {
      const bounds = { patienceMs, signals: [signal] };
      const folder = await onDisk(bounds, () => realFolder(config, { makes: true }));
      await sweep(
        {
          list: () => onDisk(bounds, (progressed) => leftoversIn(folder, progressed)),
          remove: (name) => onDisk(bounds, () => fs.unlink(join(folder, name)).catch(() => {})),
        },
        messageId,
      );
      const unfinished = join(folder, unfinishedName(messageId));
      await writeNew(unfinished, blocksOf(file, BLOCK_BYTES, signal), bounds);
      try {
        // A rename replaces a symbolic link of that name, and does not follow it.
        await onDisk(bounds, () => fs.rename(unfinished, join(folder, file.name)));
      } catch (error) {
        await onDisk(briefly(patienceMs), () => fs.unlink(unfinished)).catch(() => {});
        throw error;
      }
      await onDisk(unstopped, () => syncFolder(folder));
    },

    remove: (name) =>
      onDisk(unstopped, async () => {
        await fs.unlink(join(await realFolder(config, { makes: false }), name));
      }),

    probe: () =>
      onDisk(unstopped, async () => {
        const nearest = await realFolder(config, { makes: false });
        await fs.access(nearest + sep, fs.constants.W_OK | fs.constants.X_OK);
      }),

    close: async () => {},
  });
}

/** A network share can hang, so the disk too is waited for only so long. */
async function onDisk<T>(bounds: Bounds, work: (progressed: () => void) => Promise<T>): Promise<T> {
  try {
    return await patiently(bounds, work);
  } catch (error) {
    if (error instanceof DestinationError) throw error;
    const [failure, message] = FAULTS[String(codeOf(error))] ?? [
      temporary,
      'The folder could not be written to',
    ];
    throw failure(message, messageOf(error));
  }
}

/**
 * Follows the path a step at a time, so that nothing is made beyond a link that leads out of the
 * root. Unless it `makes` what is missing, it gives the nearest folder that exists.
 */
async function realFolder(config: FolderConfig, { makes }: { makes: boolean }): Promise<string> {
  if (makes) await fs.mkdir(config.root, { recursive: true });
  const root = await realPathOrNull(config.root);
  if (!root) return nearestExisting(resolve(config.root));

  let folder = root;
  const steps = relative(config.root, resolve(config.root, config.path)).split(sep);
  for (const step of steps.filter(Boolean)) {
    const path = join(folder, step);
    if (makes && (await makeFolder(path))) await syncFolder(folder);
    const real = makes ? await fs.realpath(path) : await realPathOrNull(path);
    if (!real) break;
    if (!isInside(root, real)) {
      throw final('The folder leads out of EXPORT_DIR through a symbolic link', path);
    }
    folder = real;
  }
  return folder;
}

async function makeFolder(path: string): Promise<boolean> {
  try {
    await fs.mkdir(path);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

async function realPathOrNull(path: string): Promise<string | null> {
  try {
    return await fs.realpath(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

async function nearestExisting(path: string): Promise<string> {
  if (dirname(path) === path) return path;
  return (await realPathOrNull(path)) ?? nearestExisting(dirname(path));
}

async function writeNew(
  path: string,
  blocks: AsyncIterable<Buffer>,
  bounds: Bounds,
): Promise<void> {
  let opening: Promise<fs.FileHandle> | undefined;
  try {
    const handle = await onDisk(bounds, () => (opening = fs.open(path, 'wx')));
    for await (const block of blocks) await onDisk(bounds, () => handle.appendFile(block));
    // The system may hold gigabytes that it has yet to write.
    await onDisk({ ...bounds, patienceMs: bounds.patienceMs * 10 }, () => handle.sync());
    await onDisk(bounds, () => handle.close());
  } catch (error) {
    await onDisk(briefly(bounds.patienceMs), async () => {
      await opening?.then((handle) => handle.close()).finally(() => fs.unlink(path));
    }).catch(() => {});
    throw error;
  }
}

/** A new name is durable only once its folder is synced. Windows and some shares cannot do that. */
async function syncFolder(folder: string): Promise<void> {
  try {
    const handle = await fs.open(folder);
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    if (codeOf(error) === 'EIO' || codeOf(error) === 'ENOSPC') throw error;
  }
}

async function leftoversIn(folder: string, progressed: () => void): Promise<Leftover[]> {
  const leftovers: Leftover[] = [];
  // A drop folder may be written to, but not read.
  const entries = await fs.opendir(folder, { bufferSize: 1024 }).catch(() => []);
  for await (const { name } of entries) {
    progressed();
    if (!isUnfinished(name)) continue;
    const stats = await fs.lstat(join(folder, name)).catch(() => null);
    if (stats) leftovers.push({ name, modifiedMs: stats.mtimeMs });
  }
  return leftovers;
}
