import { type SortPayload, useGetList } from 'react-admin';
import type { AuditSubject } from '../../contracts/audit.ts';
import { RESOURCE_TYPE_LABELS } from '../components/labels.ts';

export type SubjectType = AuditSubject['type'];
export type SubjectRef = Pick<AuditSubject, 'type' | 'id'>;

export const BY_NAME: SortPayload = { field: 'name', order: 'ASC' };

export const SUBJECT_LABELS: Record<SubjectType, string> = {
  user: 'User',
  group: 'Group',
  folder: 'Folder',
  ...RESOURCE_TYPE_LABELS,
  calendar: 'Calendar',
  destination: 'Destination',
};

export function isSubjectType(text: string | null | undefined): text is SubjectType {
  return Object.hasOwn(SUBJECT_LABELS, text ?? '');
}

/** How a subject is written in the address bar. */
export function keyOf(subject: SubjectRef | null): string {
  return subject ? `${subject.type}:${subject.id}` : '';
}

export function subjectOf(key: string): SubjectRef | null {
  const [type, ...id] = key.split(':');
  return isSubjectType(type) ? { type, id: id.join(':') } : null;
}

/** As the lists of access and of its changes take it. A folder stands for all that is in it. */
export function accessFilterOf(subject: SubjectRef | null): Record<string, string> {
  if (!subject) return {};
  const { type, id } = subject;
  if (type === 'user' || type === 'group' || type === 'folder') return { [`${type}Id`]: id };
  return { resourceType: type, resourceId: id };
}

/** `undefined` while it loads, and `null` if there never was such a subject. */
export function useSubject(ref: SubjectRef | null): AuditSubject | null | undefined {
  const { data } = useGetList<AuditSubject>(
    'audit/subjects',
    { filter: { type: ref?.type, id: [ref?.id] }, sort: BY_NAME },
    { enabled: ref !== null },
  );
  if (!ref) return null;
  return data && (data.find(({ id }) => id === ref.id) ?? null);
}
