import { posix } from 'node:path';
import { sftpAddress } from '../addresses.ts';
import { blocksOf } from '../blocks.ts';
import { final, temporary } from '../failures.ts';
import { sweeper, unfinishedName } from '../leftovers.ts';
import { type Bounds, briefly } from '../patience.ts';
import type { SftpConfig } from '../port.ts';
import { storageTransport } from '../storage.ts';
import type { Transport } from '../transport.ts';
import { Refused, type Remote, remoteOf, unlessRefused } from './remote.ts';
import { type Session, signIn } from './sign-in.ts';

const BLOCK_BYTES = 1024 * 1024;

export function openSftp(config: SftpConfig, patienceMs: number): Transport {
  const { folder } = sftpAddress(config.url);
  const pathOf = (name: string): string => (folder === '/' ? `/${name}` : `${folder}/${name}`);
  const unstopped = { patienceMs, signals: [] };
  const sweep = sweeper();
  let session: Session | undefined;
  let hasFolder = false;

  async function signedIn(bounds: Bounds): Promise<Session> {
    if (!session || session.lost.aborted) session = await signIn(config, bounds);
    return session;
  }

  async function prepare(remote: Remote, messageId: string): Promise<void> {
    if (!hasFolder) await makeFolder(remote, folder);
    hasFolder = true;
    await sweep(
      {
        // A drop folder may be written to, but not read.
        list: async () => (await unlessRefused(remote.leftoversIn(folder))) ?? [],
        remove: async (name) => void (await unlessRefused(remote.unlink(pathOf(name)))),
      },
      messageId,
    );
  }

  return storageTransport({
    async put(file, messageId, signal) {
      const bounds = { patienceMs, signals: [signal] };
      const current = await signedIn(bounds);
      const remote = remoteOf(current, bounds);
      await prepare(remote, messageId);

      const unfinished = pathOf(unfinishedName(messageId));
      try {
        const size = await remote.write(unfinished, blocksOf(file, BLOCK_BYTES, signal));
        const stored = (await unlessRefused(remote.stat(unfinished)))?.size ?? size;
        if (stored !== size) {
          throw temporary('The server did not store the whole file', `${stored} of ${size} bytes`);
        }
        // Once begun, the renames are not stopped half-way.
        await replace(remoteOf(current, unstopped), {
          from: unfinished,
          to: pathOf(file.name),
          aside: pathOf(unfinishedName(messageId)),
        });
      } catch (error) {
        const clearing = remoteOf(current, briefly(patienceMs));
        await unlessRefused(clearing.unlink(unfinished)).catch(() => current.end());
        throw error;
      }
    },

    async remove(name) {
      await remoteOf(await signedIn(unstopped), unstopped).unlink(pathOf(name));
    },

    async probe() {
      await isFolder(remoteOf(await signedIn(unstopped), unstopped), folder);
    },

    close: async () => session?.end(),
  });
}

async function isFolder(remote: Remote, path: string): Promise<boolean> {
  const stats = await unlessRefused(remote.stat(path));
  if (stats?.isFile()) throw final("A part of the folder's path is a file", path);
  return stats !== null;
}

async function makeFolder(remote: Remote, path: string): Promise<void> {
  const parent = posix.dirname(path);
  if (parent === path || (await isFolder(remote, path))) return;
  await makeFolder(remote, parent);
  try {
    await remote.mkdir(path);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    // Another mailer may have made it meanwhile.
    if (await isFolder(remote, path)) return;
    throw temporary('The folder is missing, and could not be made', error.circumstances.detail);
  }
}

/**
 * Where a rename cannot replace a file, the old one is moved aside first. Its name is then missing for
 * a moment, but never holds part of a file.
 */
async function replace(
  remote: Remote,
  { from, to, aside }: { from: string; to: string; aside: string },
): Promise<void> {
  if ((await unlessRefused(remote.renameOver(from, to))) !== null) return;
  try {
    return await remote.rename(from, to);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const old = await unlessRefused(remote.stat(to));
    if (old?.isDirectory()) throw final("A folder has the file's name", to);
    // A later attempt at this message may have swept our file away.
    if (!old || !(await unlessRefused(remote.stat(from)))) throw error;
  }

  await remote.rename(to, aside);
  try {
    await remote.rename(from, to);
  } catch (error) {
    await unlessRefused(remote.rename(aside, to));
    throw error;
  }
  await unlessRefused(remote.unlink(aside));
}
