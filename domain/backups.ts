import type { BackupEvent } from '../contracts/backups.ts';
import { notFound } from '../contracts/errors.ts';
import type { Decider } from './decider.ts';

type Created = Extract<BackupEvent, { type: 'BackupCreated' }>['data'];

export interface TakenBackup extends Omit<Created, 'backupId'> {
  id: string;
  createdAt: string;
  createdBy: string;
  deleted: boolean;
}

export function backupStream(id: string): string {
  return `backup-${id}`;
}

/** A backup has no rules beyond existing, so each command is simply the event that it asks for. */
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
