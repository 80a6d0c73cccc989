import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { instant, instantInput, line, reason } from './fields.ts';
import { MAX_SHARED_WITH } from './limits.ts';

export const grantMessages = {
  userRequired: 'Please select a user',
  resourceRequired: 'Please select a resource',
  holdersRequired: 'Please select at least one user or group',
  userAndGroup: 'A grant is for a user or for a group, not both',
  unknownUser: 'There is no such user',
  unknownGroup: 'There is no such group',
  unknownResource: 'There is no such resource',
  adminUser: 'Administrators already have access to everything. Choose a regular user.',
  pastExpiry: 'The expiry must be in the future',
  runOnlyNeedsExecute: 'Only an execute grant can be run-only',
  tooManyHolders: `At most ${MAX_SHARED_WITH} users and groups can be given access at once`,
  otherTerms: 'Nothing was saved: the user holds other terms than were shown. Check them again.',
  revokedMeanwhile: 'Nothing was saved: this grant has been revoked.',
  denied: "You don't have permission to access user access control.",
};

export const resourceType = z.enum(['auto_mail', 'instant_report', 'master_upload']);
export type ResourceType = z.infer<typeof resourceType>;

/** What a grant can be on. */
export const targetType = z.enum([...resourceType.options, 'folder', 'data_source']);
export type TargetType = z.infer<typeof targetType>;

/** In rising order: each level covers those before it. */
export const accessLevel = z.enum(['read', 'write', 'execute']);
export type AccessLevel = z.infer<typeof accessLevel>;

const terms = z.object({
  accessLevel,
  /** On `execute`: it leaves out editing and deleting. */
  runOnly: z.boolean(),
  expiresAt: instant.nullable(),
});
export type Terms = z.infer<typeof terms>;

/** Either the user's two fields are set, or the group's. */
const about = {
  grantId: z.string(),
  userId: z.string().nullable(),
  username: z.string().nullable(),
  groupId: z.string().nullable(),
  groupName: z.string().nullable(),
  resourceType: targetType,
  resourceId: z.string(),
  resourceName: z.string(),
};

export const grantEvents = {
  /** A holder has one grant on a resource. Granting again keeps its id and replaces its terms. */
  AccessGranted: terms.extend({
    ...about,
    reason: z.string().nullable(),
    replaces: terms.nullable(),
  }),
  AccessRevoked: terms.extend({
    ...about,
    reason: z.string().nullable(),
    cause: z.enum(['revoked', 'user_deleted', 'group_deleted', 'resource_deleted']),
  }),
};
export type GrantEvent = EventOf<typeof grantEvents>;

/** In version 1 of both events, a grant was a user's, and none was run-only. */
export function withGroupFields(data: unknown): unknown {
  const event = data as { replaces?: object | null };
  const replaces = event.replaces && { replaces: { ...event.replaces, runOnly: false } };
  return { ...event, ...replaces, groupId: null, groupName: null, runOnly: false };
}

/** Either the user's fields are set, or the group's. */
export const grant = terms.extend({
  id: z.string(),
  userId: z.string().nullable(),
  userName: z.string().nullable(),
  userEmail: z.string().nullable(),
  /** An inactive user's grants stay, and count again once the user is activated. */
  userIsActive: z.boolean().nullable(),
  groupId: z.string().nullable(),
  groupName: z.string().nullable(),
  resourceType: targetType,
  resourceId: z.string(),
  /** Of a folder, its path. */
  resourceName: z.string(),
  grantedAt: instant,
  grantedBy: z.string(),
  reason: z.string().nullable(),
  expired: z.boolean(),
});
export type Grant = z.infer<typeof grant>;

export const grantStats = z.object({
  totalUsers: z.number(),
  activePermissions: z.number(),
  autoMailReports: z.number(),
  instantReports: z.number(),
});
export type GrantStats = z.infer<typeof grantStats>;

export const target = z.object({
  resourceType: targetType,
  resourceId: line(grantMessages.resourceRequired),
});
export type Target = z.infer<typeof target>;

const offer = target.extend({
  accessLevel,
  runOnly: z.boolean().nullish(),
  expiresAt: instantInput.nullish(),
  reason: reason.nullish(),
});
export type Offer = z.infer<typeof offer>;

function checkRunOnly({ accessLevel: level, runOnly }: Offer, context: z.RefinementCtx): void {
  if (!runOnly || level === 'execute') return;
  const message = grantMessages.runOnlyNeedsExecute;
  context.addIssue({ code: 'custom', path: ['runOnly'], message });
}

/** A request that names no group is asked for its user. A form sends the one that is not used as blank. */
function withHolder(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  const { userId, groupId } = input as Record<string, unknown>;
  return groupId
    ? { ...input, userId: userId || null }
    : { ...input, userId: userId ?? '', groupId: null };
}

export const grantAccess = z.preprocess(
  withHolder,
  z
    .object({
      userId: line(grantMessages.userRequired).nullish(),
      groupId: z.string().trim().max(200).nullish(),
      ...offer.shape,
    })
    .refine(({ userId, groupId }) => !(userId && groupId), {
      path: ['groupId'],
      error: grantMessages.userAndGroup,
    })
    .superRefine(checkRunOnly),
);

const holderIds = z.array(z.string().max(200)).default([]);

/** The same terms for several users and groups. All of them get the grant, or none does. */
export const shareAccess = offer
  .extend({ userIds: holderIds, groupIds: holderIds })
  .superRefine((share, context) => {
    const count = share.userIds.length + share.groupIds.length;
    if (count === 0 || count > MAX_SHARED_WITH) {
      const message = count === 0 ? grantMessages.holdersRequired : grantMessages.tooManyHolders;
      context.addIssue({ code: 'custom', path: ['userIds'], message });
    }
    checkRunOnly(share, context);
  });

/** One way in which a grant reaches a person. `accessLevel` and `runOnly` are what it gives them. */
export const accessPath = terms.extend({
  grantId: z.string(),
  groupId: z.string().nullable(),
  groupName: z.string().nullable(),
  folderId: z.string().nullable(),
  folderName: z.string().nullable(),
  /** `write` on the folder, together with a grant on the report's data source. */
  asAuthor: z.boolean(),
});
export type AccessPath = z.infer<typeof accessPath>;

/** As in "through the group Finance, on the folder Monthly". */
export function pathInWords(
  path: Pick<AccessPath, 'groupName' | 'folderName' | 'asAuthor'>,
): string {
  const { groupName, folderName, asAuthor } = path;
  const parts = [
    groupName === null ? 'by a grant of their own' : `through the group ${groupName}`,
    folderName !== null && `on the folder ${folderName}`,
    asAuthor && 'as an author',
  ];
  return parts.filter(Boolean).join(', ');
}

/** An active person who is no admin, and whom a grant lets see or use something. */
export const personWithAccess = z.object({
  id: z.string(),
  username: z.string(),
  userName: z.string(),
  accessLevel,
  runOnly: z.boolean(),
  /** False, whatever the level, on a report that only admins change, and on anything but a report. */
  canEdit: z.boolean(),
  /** Why an own-rows report would refuse their run, as in "Has no region". */
  ownRowsProblem: z.string().nullable().optional(),
  /** The strongest first. */
  paths: z.array(accessPath),
});
export type PersonWithAccess = z.infer<typeof personWithAccess>;

/** A deletion's reason may come in the body or the query string. */
export const withReason = z.object({ reason: reason.optional() });
