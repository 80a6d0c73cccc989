import {
  type AccessChange,
  type AccessRow,
  type AuditEvent,
  type AuditSubject,
  type AuditUser,
  type Evidence,
  mailWaysInWords,
  type Seal,
} from '../../contracts/audit.ts';
import { type AccessPath, pathInWords } from '../../contracts/grants.ts';
import type { Sheet } from './exports.ts';

// Instants are text, as the API gives them: a date cell could not say that it is in UTC.

function texts(...names: string[]): Record<string, 'text'> {
  return Object.fromEntries(names.map((name) => [name, 'text']));
}

const RESOURCE = texts('resourceType', 'resourceId', 'resourceName');
const HOLDER = texts('userId', 'username', 'address');

/** A line for each path, as in "execute (run only) through the group Finance". */
function pathLines(paths: AccessPath[]): string | null {
  const lines = paths.map(
    (path) => `${path.accessLevel}${path.runOnly ? ' (run only)' : ''} ${pathInWords(path)}`,
  );
  return lines.join('\n') || null;
}

/** A member of a report's groups has lines such as "by mail through the group Finance". */
function wayLines(row: AccessRow | AccessChange): string | null {
  const byMail = mailWaysInWords(row).map((way) => `by mail ${way}`);
  return byMail.join('\n') || pathLines(row.paths);
}

export const eventSheet: Sheet<AuditEvent> = {
  view: 'events',
  columns: {
    ...texts('at', 'actor', 'type', 'summary', 'reason'),
    changes: { type: 'text', of: ({ changes }) => (changes.length > 0 ? changes : null) },
    ...texts('actorId', 'userId'),
    ...RESOURCE,
    ...texts('id', 'groupId'),
  },
};

export const accessSheet: Sheet<AccessRow & { at: string }> = {
  view: 'access',
  columns: {
    ...HOLDER,
    ...RESOURCE,
    ...texts('accessLevel', 'via', 'grantedBy', 'grantedAt', 'expiresAt', 'reason'),
    resourceActive: 'boolean',
    asOf: { type: 'text', of: ({ at }) => at },
    runOnly: 'boolean',
    couldEdit: 'boolean',
    ...texts('groupName', 'folderName'),
    paths: { type: 'text', of: wayLines },
    ownRows: 'text',
  },
};

export const userSheet: Sheet<AuditUser & { at: string }> = {
  view: 'users',
  columns: {
    ...texts('userId', 'username', 'firstName', 'lastName', 'email', 'role'),
    isAuditor: 'boolean',
    isActive: 'boolean',
    awaitsApproval: 'boolean',
    ...texts('createdAt', 'passwordSetAt'),
    asOf: { type: 'text', of: ({ at }) => at },
    groups: { type: 'text', of: ({ groups }) => groups.map(({ name }) => name).join('\n') || null },
    ...texts('attributes', 'allAttributes'),
  },
};

export const changeSheet: Sheet<AccessChange> = {
  view: 'access-changes',
  columns: {
    at: 'text',
    ...HOLDER,
    ...RESOURCE,
    ...texts('change', 'before', 'after', 'via'),
    cause: { type: 'text', of: ({ event }) => event.summary },
    causeAt: { type: 'text', of: ({ event }) => event.at },
    actor: { type: 'text', of: ({ event }) => event.actor },
    reason: { type: 'text', of: ({ event }) => event.reason },
    eventId: { type: 'text', of: ({ event }) => event.id },
    runOnlyBefore: 'boolean',
    runOnlyAfter: 'boolean',
    ...texts('groupName', 'folderName'),
    paths: { type: 'text', of: wayLines },
    pathsBefore: { type: 'text', of: ({ pathsBefore }) => pathLines(pathsBefore) },
    ...texts('ownRowsBefore', 'ownRowsAfter'),
  },
};

export const evidenceSheet: Sheet<Evidence> = {
  view: 'evidence',
  columns: {
    ...texts('at', 'kind', 'actor', 'actorId'),
    ...RESOURCE,
    version: 'integer',
    startDate: 'date',
    endDate: 'date',
    ...texts('parameters', 'status'),
    rowCount: 'integer',
    failedRows: 'integer',
    ...texts('sha256', 'id', 'outbox'),
    unmatchedRows: 'integer',
    sections: { type: 'text', of: ({ sections }) => (sections.length > 0 ? sections : null) },
    asUsername: 'text',
  },
};

export const subjectSheet: Sheet<AuditSubject> = {
  view: 'subjects',
  columns: { ...texts('type', 'id', 'name'), deleted: 'boolean' },
};

export const sealSheet: Sheet<Seal> = {
  view: 'seals',
  columns: { number: 'integer', at: 'text', events: 'integer', digest: 'text' },
};
