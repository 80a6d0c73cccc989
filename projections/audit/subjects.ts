import type { AuditSubject } from '../../contracts/audit.ts';
import { type Change, folded, type Projection } from '../engine/projection.ts';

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

/** Every account, report and upload configuration that there has been, under its last name. */
export const subjects: Projection<SubjectRecord> = {
  name: 'subjects',
  version: 1,
  indexes: [['search'], ['type', 'search']],
  changes({ type, data }) {
    switch (type) {
      case 'UserCreated':
      case 'UserUpdated':
      case 'UserDeleted':
        return called('user', data.userId, data.username, type === 'UserDeleted');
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
      default:
        return [];
    }
  },
};
