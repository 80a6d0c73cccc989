import type { AuditSubject } from '../../contracts/audit.ts';
import type { Change, Projection } from '../engine/projection.ts';
import { folded } from '../../contracts/search.ts';

export interface SubjectRecord extends AuditSubject {
  /** The name in lower case, also to sort by. */
  search: string;
}

function called(
  type: AuditSubject['type'],
  id: string,
  name: string,
  deleted = false,
): Change<SubjectRecord>[] {
  return [{ id, apply: () => ({ id, type, name, deleted, search: folded(name) }) }];
}

/** Everything with a history that there has been, under its last name. */
export const subjects: Projection<SubjectRecord> = {
  name: 'subjects',
  version: 3,
  indexes: [['search'], ['type', 'search']],
  changes({ type, data }) {
    switch (type) {
      case 'UserCreated':
      case 'UserUpdated':
      case 'UserDeleted':
        return called('user', data.userId, data.username, type === 'UserDeleted');
      case 'GroupCreated':
      case 'GroupUpdated':
      case 'GroupDeleted':
        return called('group', data.groupId, data.groupName, type === 'GroupDeleted');
      case 'FolderCreated':
      case 'FolderRenamed':
      case 'FolderDeleted':
        return called('folder', data.folderId, data.name, type === 'FolderDeleted');
      case 'ReportCreated':
      case 'ReportUpdated':
        return called(data.kind, data.reportId, data.definition.name);
      case 'ReportDeleted':
        return called(data.kind, data.reportId, data.name, true);
      case 'UploadCreated':
      case 'UploadUpdated':
        return called('master_upload', data.uploadId, data.definition.name);
      case 'UploadDeleted':
        return called('master_upload', data.uploadId, data.name, true);
      case 'CalendarCreated':
      case 'CalendarUpdated':
        return called('calendar', data.calendarId, data.definition.name);
      case 'CalendarDeleted':
        return called('calendar', data.calendarId, data.name, true);
      case 'DestinationCreated':
      case 'DestinationUpdated':
      case 'DestinationDeleted':
        return called('destination', data.destinationId, data.name, type === 'DestinationDeleted');
      default:
        return [];
    }
  },
};
