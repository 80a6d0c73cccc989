import type { BackupEvent } from '../../contracts/backups.ts';
import { notFound, Refusal } from '../../contracts/errors.ts';
import { isId } from '../../contracts/fields.ts';
import { backupDecider, backupStream, type TakenBackup } from '../../domain/backups.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { loadInstallation } from '../installation.ts';
import type { Cause } from '../journal/cause.ts';
import type { Prepared } from '../journal/stream.ts';
import { ARCHIVE_FORMAT, type Manifest } from './format.ts';
import { inUpkeepTurn } from './upkeep.ts';
import { BACKUP_FOLDER, writeArchive } from './write-archive.ts';

/** Keeps an archive, whole or not at all. */
export type Destination = (
  archive: AsyncIterable<Uint8Array>,
  backupId: string,
) => Promise<Pick<TakenBackup, 'fileId' | 'bytes' | 'sha256'>>;

export async function existingBackup({ journal }: Core, id: string): Promise<TakenBackup> {
  const backup = isId(id) ? await journal.load(backupStream(id), backupDecider) : null;
  if (!backup || backup.deleted) throw notFound('Backup');
  return backup;
}

async function execute(
  { journal }: Core,
  id: string,
  event: Prepared<BackupEvent>,
  cause: Cause,
): Promise<TakenBackup> {
  const { state } = await journal.execute(backupStream(id), backupDecider, event, cause);
  if (!state) throw notFound('Backup');
  return state;
}

export function inFileStore({ files }: Core): Destination {
  return async (archive, backupId) => {
    const fileId = `${BACKUP_FOLDER}${backupId}.tar.gz`;
    // An earlier try of the same command may have died between its file and its event.
    await files.delete(fileId);
    const { size, sha256 } = await files.write(fileId, archive);
    return { fileId, bytes: size, sha256 };
  };
}

async function manifestFor(core: Core, backupId: string): Promise<Manifest> {
  const installation = await loadInstallation(core);
  if (!installation) throw new Error('There is no installation to back up');
  return {
    application: 'almanac',
    format: ARCHIVE_FORMAT,
    backupId,
    takenAt: isoNow(core.clock),
    installationId: installation.id,
    logFormat: installation.format,
    keyId: core.keys.id,
  };
}

/** Takes a backup while the server goes on working. A repeated command gets the first one's. */
export function takeBackup(core: Core, keep: Destination, cause: Cause): Promise<TakenBackup> {
  const backupId = cause.commandId;
  async function archive(signal: AbortSignal): Promise<BackupEvent> {
    const end = await core.log.end();
    const manifest = await manifestFor(core, backupId);
    const { bytes, contents } = writeArchive(core, { manifest, end, signal });
    const kept = await keep(bytes, backupId);
    return { type: 'BackupCreated', data: { backupId, ...kept, ...contents } };
  }
  return inUpkeepTurn(core, (signal) => execute(core, backupId, () => archive(signal), cause));
}

/** Records the download, and only then opens the archive. */
export async function openBackup(
  core: Core,
  { id, fileId }: TakenBackup,
  cause: Cause,
): Promise<AsyncIterable<Uint8Array>> {
  const absent = new Refusal(404, 'file_expired', 'This backup is not kept on this server');
  if (!fileId || !(await core.files.stat(fileId))) throw absent;
  await execute(core, id, { type: 'BackupDownloaded', data: { backupId: id } }, cause);
  const content = await core.files.read(fileId);
  if (!content) throw absent;
  return content;
}

export async function deleteBackup(
  core: Core,
  { id, fileId }: TakenBackup,
  cause: Cause,
): Promise<TakenBackup> {
  // The file goes first, so that a failure leaves a record by which to try again.
  if (fileId) await core.files.delete(fileId);
  return execute(core, id, { type: 'BackupDeleted', data: { backupId: id } }, cause);
}
