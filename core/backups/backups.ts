import type { BackupEvent } from '../../contracts/backups.ts';
import { notFound } from '../../contracts/errors.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { loadInstallation } from '../installation.ts';
import type { Cause } from '../journal/cause.ts';
import type { Decider } from '../journal/journal.ts';
import { isId } from '../resources.ts';
import { ARCHIVE_FORMAT, type Manifest } from './format.ts';
import { inUpkeepTurn } from './upkeep.ts';
import { BACKUP_FOLDER, writeArchive } from './write-archive.ts';

type Created = Extract<BackupEvent, { type: 'BackupCreated' }>['data'];

export interface TakenBackup extends Omit<Created, 'backupId'> {
  id: string;
  createdAt: string;
  createdBy: string;
  deleted: boolean;
}

/** Keeps an archive, whole or not at all. */
export type Destination = (
  archive: AsyncIterable<Uint8Array>,
  backupId: string,
) => Promise<Pick<Created, 'fileId' | 'bytes' | 'sha256'>>;

export const backupDecider: Decider<BackupEvent, TakenBackup | null, BackupEvent> = {
  initial: null,
  decide(event, backup) {
    if (event.type === 'BackupCreated') return backup ? [] : [event];
    if (!backup || backup.deleted) throw notFound('Backup');
    return [event];
  },
  evolve(backup, event) {
    if (event.type === 'BackupDownloaded') return backup;
    if (event.type === 'BackupDeleted') return backup && { ...backup, deleted: true };
    const { backupId: id, ...facts } = event.data;
    return { id, ...facts, createdAt: event.at, createdBy: event.actor.username, deleted: false };
  },
};

function backupStream(id: string): string {
  return `backup-${id}`;
}

export async function loadBackup({ journal }: Core, id: string): Promise<TakenBackup | null> {
  return isId(id) ? journal.load(backupStream(id), backupDecider) : null;
}

export async function recordOnBackup(
  { journal }: Core,
  event: BackupEvent,
  cause: Cause,
): Promise<TakenBackup> {
  const stream = backupStream(event.data.backupId);
  const { state } = await journal.execute(stream, backupDecider, event, cause);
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
  return inUpkeepTurn(core, async (signal) => {
    const earlier = await loadBackup(core, backupId);
    if (earlier) return earlier;
    const end = await core.log.end();
    const manifest = await manifestFor(core, backupId);
    const { bytes, contents } = writeArchive(core, { manifest, end, signal });
    const kept = await keep(bytes, backupId);
    const data = { backupId, ...kept, ...contents };
    return recordOnBackup(core, { type: 'BackupCreated', data }, cause);
  });
}
