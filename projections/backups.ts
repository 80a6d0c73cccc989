import { backupEvents } from '../contracts/backups.ts';
import { backupDecider, type TakenBackup } from '../domain/backups.ts';
import { folded, isOneOf, type Projection } from './engine/projection.ts';

export interface BackupRecord extends TakenBackup {
  search: string;
}

export const backups: Projection<BackupRecord> = {
  name: 'backups',
  version: 1,
  indexes: [['deleted', 'createdAt']],
  changes(event) {
    if (!isOneOf(backupEvents, event)) return [];
    const apply = (record: BackupRecord | undefined): BackupRecord | undefined => {
      const backup = backupDecider.evolve(record ?? null, event);
      if (!backup) return undefined;
      return { ...backup, search: folded(backup.createdBy, backup.createdAt, backup.sha256) };
    };
    return [{ id: event.data.backupId, apply }];
  },
};
