import { accessSync, constants, lstatSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { codeOf } from '../../adapters/faults.ts';
import { writeSynced } from '../../adapters/file-store/folder.ts';
import { type Destination, takeBackup } from '../../core/backups/commands.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { readEnvironment, secretKeyFile } from '../environment.ts';
import { withInstallation } from '../open-core.ts';

/** An empty file, such as `mktemp` makes, is the only thing that a backup replaces. */
function checkFree(file: string): void {
  try {
    accessSync(dirname(file), constants.W_OK);
  } catch (cause) {
    const why = codeOf(cause) === 'ENOENT' ? 'does not exist' : 'cannot be written to';
    throw new Error(`The folder ${dirname(file)} ${why}`, { cause });
  }
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (found && !(found.isFile() && found.size === 0))
    throw new Error(`${file} already exists. Name a new file, or remove that one first.`);
}

/** A new name is durable only once its folder is synced. Not every file system can do that. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder).catch(() => null);
  await handle?.sync().catch(() => {});
  await handle?.close();
}

function inFile(file: string): Destination {
  return async (archive, backupId) => {
    const draft = `${file}.${backupId.slice(0, 8)}.partial`;
    try {
      const { size, sha256 } = await writeSynced(draft, archive);
      checkFree(file);
      await rename(draft, file);
      await syncFolder(dirname(file));
      return { fileId: null, bytes: size, sha256 };
    } finally {
      await rm(draft, { force: true });
    }
  };
}

export async function backupCommand(name: string, options: { demo?: boolean }): Promise<void> {
  const environment = readEnvironment(options.demo);
  const file = resolve(name);
  checkFree(file);
  const backup = await withInstallation(environment, (core) => {
    const stop = (): void => void core.tasks.stop(0);
    process.on('SIGINT', stop).on('SIGTERM', stop);
    return takeBackup(core, inFile(file), causedBy());
  });
  const { SECRET_KEY, WAREHOUSE_URL } = environment.settings;
  const key = SECRET_KEY ? 'SECRET_KEY' : `the key in ${secretKeyFile(environment)}`;
  console.log(`Backed up ${backup.events} events to ${file} (${backup.bytes} bytes)`);
  console.log(`SHA-256: ${backup.sha256}`);
  console.log(`A restore needs ${key}, which is not in the archive.`);
  if (WAREHOUSE_URL)
    console.log('Nor is the warehouse at WAREHOUSE_URL: back it up with its own tools.');
}
