import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { instant, instantInput, line, reason } from './fields.ts';

export const grantMessages = {
  userRequired: 'Please select a user',
  resourceRequired: 'Please select a resource',
  unknownUser: 'There is no such user',
  unknownResource: 'There is no such resource',
  adminUser: 'Administrators already have access to everything. Choose a regular user.',
  pastExpiry: 'The expiry must be in the future',
  otherTerms: 'Nothing was saved: the user holds other terms than were shown. Check them again.',
  revokedMeanwhile: 'Nothing was saved: this grant has been revoked.',
  denied: "You don't have permission to access user access control.",
};

export const resourceType = z.enum(['auto_mail', 'instant_report', 'master_upload']);
export type ResourceType = z.infer<typeof resourceType>;

/** In rising order: each level covers those before it. */
export const accessLevel = z.enum(['read', 'write', 'execute']);
export type AccessLevel = z.infer<typeof accessLevel>;

const about = {
  grantId: z.string(),
  userId: z.string(),
  username: z.string(),
  resourceType,
  resourceId: z.string(),
  resourceName: z.string(),
};
const terms = z.object({ accessLevel, expiresAt: instant.nullable() });

export const grantEvents = {
  /** A user has one grant on a resource. Granting again keeps its id and replaces its terms. */
  AccessGranted: terms.extend({
    ...about,
    reason: z.string().nullable(),
    replaces: terms.nullable(),
  }),
  AccessRevoked: terms.extend({
    ...about,
    reason: z.string().nullable(),
    cause: z.enum(['revoked', 'user_deleted', 'resource_deleted']),
  }),
};
export type GrantEvent = EventOf<typeof grantEvents>;

export const grant = terms.extend({
  id: z.string(),
  userId: z.string(),
  userName: z.string(),
  userEmail: z.string(),
  /** An inactive user's grants stay, and count again once the user is activated. */
  userIsActive: z.boolean(),
  resourceType,
  resourceId: z.string(),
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

export const grantAccess = z.object({
  userId: line(grantMessages.userRequired),
  resourceType,
  resourceId: line(grantMessages.resourceRequired),
  accessLevel,
  expiresAt: instantInput.nullish(),
  reason: reason.nullish(),
});

/** A deletion's reason may come in the body or the query string. */
export const withReason = z.object({ reason: reason.optional() });
