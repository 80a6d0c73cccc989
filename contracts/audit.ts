import { z } from 'zod';
import { attributes } from './attributes.ts';
import { outboxShare } from './deliveries.ts';
import { instant, isoDate, version } from './fields.ts';
import { accessLevel, accessPath, resourceType } from './grants.ts';
import { managedUser, user } from './users.ts';
import { storedSection } from './views.ts';
import { resolvedValue } from './parameter-values.ts';

export const auditMessages = {
  denied: "You don't have permission to access the audit trail.",
  badDigest: "A seal's digest is 64 hexadecimal digits",
  badMoment: (field: string): string =>
    `${field} must be a date such as 2026-03-31, or an instant such as 2026-03-31T17:00:00Z`,
  badDate: (field: string): string => `${field} must be a date such as 2026-03-31`,
  badPerson: (field: string): string => `${field} must name a user, as in user:ID`,
  badResource: (field: string): string =>
    `${field} must name a report or an upload, as in instant_report:ID`,
  badKind: (field: string): string => `${field} is not a type of activity`,
  repeated: (field: string): string => `${field} is given more than once`,
  backwards: 'from must not be after to',
  lagging: 'The audit trail is still catching up with the event log. Please try again shortly.',
  tooManyToSort: (limit: number): string =>
    `More than ${limit} rows cannot be sorted. Filter them, or leave the sort out.`,
};

export const auditEvent = z.object({
  id: z.string(),
  type: z.string(),
  at: instant,
  /** The username as it was then. */
  actor: z.string(),
  actorId: z.string(),
  summary: z.string(),
  changes: z.array(z.object({ field: z.string(), before: z.unknown(), after: z.unknown() })),
  reason: z.string().nullable(),
  /** The account that the event is about. */
  userId: z.string().nullable(),
  groupId: z.string().nullable(),
  resourceType: z.string().nullable(),
  resourceId: z.string().nullable(),
  resourceName: z.string().nullable(),
});
export type AuditEvent = z.infer<typeof auditEvent>;

export const accessVia = z.enum(['grant', 'admin', 'open', 'recipient']);

const named = z.object({ id: z.string(), name: z.string() });

const holding = {
  id: z.string(),
  /** `null` for a recipient whose address belongs to no account. */
  userId: z.string().nullable(),
  username: z.string().nullable(),
  address: z.string().nullable(),
  resourceType,
  resourceId: z.string(),
  resourceName: z.string(),
  /** Every way in which a grant reached them, the strongest first. A folder has its own name. */
  paths: z.array(accessPath),
  /** Of the strongest path. A recipient has the first of `mailGroups`. */
  groupName: z.string().nullable(),
  folderName: z.string().nullable(),
  /** Of a recipient: whether the address is in To, CC or BCC. */
  isListed: z.boolean(),
  /** Of a recipient: the report's groups that they were an active member of. */
  mailGroups: z.array(named),
};

/**
 * What an own-rows report's parameters were filled with, for each `from`. If one had no value, a
 * run was refused. `null` on any other resource.
 */
const ownRows = z.array(z.object({ from: z.string(), values: z.array(z.string()) })).nullable();
export type OwnRows = z.infer<typeof ownRows>;

export const accessRow = z.object({
  ...holding,
  /** False while the report or upload was inactive: then no level let anyone run it or upload. */
  resourceActive: z.boolean(),
  accessLevel,
  runOnly: z.boolean(),
  /** Whether they could edit and delete it. On some reports, such as locked ones, only admins can. */
  couldEdit: z.boolean(),
  ownRows,
  via: accessVia,
  /** This and the next three are of the strongest path's grant. */
  grantedBy: z.string().nullable(),
  grantedAt: instant.nullable(),
  expiresAt: instant.nullable(),
  reason: z.string().nullable(),
});
export type AccessRow = z.infer<typeof accessRow>;

/** Each way in which the mail reached a member of a group. For any other row there is none. */
export function mailWaysInWords(row: Pick<AccessRow, 'isListed' | 'mailGroups'>): string[] {
  const ways = row.mailGroups.map(({ name }) => `through the group ${name}`);
  return row.isListed && ways.length > 0 ? ['as a listed address', ...ways] : ways;
}

/** Where an active mail report went besides its `recipient` rows. */
export const otherAudience = z.object({
  resourceId: z.string(),
  resourceName: z.string(),
  /** Its query's rows named the recipients. */
  fromData: z.boolean(),
  destinations: z.array(named),
});
export type OtherAudience = z.infer<typeof otherAudience>;

/** Its `via` and `paths` are those after the change, or those that were lost. */
export const accessChange = z.object({
  ...holding,
  at: instant,
  change: z.enum(['gained', 'changed', 'lost']),
  before: accessLevel.nullable(),
  after: accessLevel.nullable(),
  runOnlyBefore: z.boolean(),
  runOnlyAfter: z.boolean(),
  ownRowsBefore: ownRows,
  ownRowsAfter: ownRows,
  pathsBefore: z.array(accessPath),
  via: accessVia,
  /** For an expiry, the event that set it. */
  event: auditEvent.pick({
    id: true,
    type: true,
    at: true,
    actor: true,
    summary: true,
    reason: true,
  }),
});
export type AccessChange = z.infer<typeof accessChange>;

export const auditUser = user.omit({ lastLogin: true }).extend({
  groups: managedUser.shape.groups,
  /** Their own `attributes` together with their groups'. */
  allAttributes: attributes,
});
export type AuditUser = z.infer<typeof auditUser>;

/** Something that exists or once did, for pickers and History. */
export const auditSubject = z.object({
  id: z.string(),
  type: z.enum(['user', 'group', 'folder', 'calendar', 'destination', ...resourceType.options]),
  name: z.string(),
  deleted: z.boolean(),
});
export type AuditSubject = z.infer<typeof auditSubject>;

export const evidence = z.object({
  id: z.string(),
  kind: z.enum(['execution', 'delivery', 'batch']),
  at: instant,
  actor: z.string(),
  actorId: z.string(),
  resourceType,
  resourceId: z.string(),
  resourceName: z.string(),
  version,
  startDate: isoDate.nullable(),
  endDate: isoDate.nullable(),
  parameters: z.record(z.string(), resolvedValue),
  /** The person as whom an admin ran an own-rows report. */
  asUserId: z.string().nullable().default(null),
  asUsername: z.string().nullable().default(null),
  status: z.string(),
  rowCount: z.number().int().nullable(),
  /** Of a batch: how many of those rows were bad. */
  failedRows: z.number().int().nullable(),
  /** Of a delivery: how much of its mail was kept and not sent, and the rows that went to nobody. */
  outbox: outboxShare,
  unmatchedRows: z.number().int().nullable(),
  sha256: z.string().nullable(),
  /** Of a run or a delivery that has a result. `rowCount` and `sha256` are the first one's. */
  sections: z.array(storedSection.extend({ sha256: z.string() })),
});
export type Evidence = z.infer<typeof evidence>;

export const seal = z.object({
  id: z.string(),
  number: z.number().int(),
  at: instant,
  events: z.number().int(),
  digest: z.string(),
});
export type Seal = z.infer<typeof seal>;

/** `digest` is one that an auditor kept. The log must still hold that seal and all it covers. */
export const verifyRequest = z.object({
  digest: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^([0-9a-f]{64})?$/, auditMessages.badDigest)
    .optional(),
});

export const verification = z.object({
  intact: z.boolean(),
  events: z.number().int(),
  problems: z.array(
    z.object({ stream: z.string(), revision: z.number().int().nullable(), message: z.string() }),
  ),
  /** Events from before a restore under a new key, whose hashes cannot be checked. */
  unverifiable: z.number().int(),
  seal: seal.nullable(),
});
export type Verification = z.infer<typeof verification>;
