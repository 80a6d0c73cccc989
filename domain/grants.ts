import { isExpired, may, type Terms } from '../contracts/access.ts';
import { forbidden, invalid, notFound } from '../contracts/errors.ts';
import { type GrantEvent, grantMessages } from '../contracts/grants.ts';
import {
  type AccessEvent,
  accessFold,
  type AccessState,
  type HeldGrant,
  resourceKey,
  type ResourceRef,
  stillMay,
} from './access.ts';
import type { Decider } from './decider.ts';

export interface GrantAccess extends Terms, ResourceRef {
  type: 'GrantAccess';
  /** Used unless the user already has a grant on the resource. */
  grantId: string;
  userId: string;
  resourceName: string;
  reason: string | null;
  at: string;
}

export interface RevokeAccess {
  type: 'RevokeAccess';
  grantId: string;
  /** Its name now, if it still exists. */
  resourceName?: string;
  reason?: string;
}

/** Revokes every grant on a resource that has been deleted. */
export interface ForgetResource extends ResourceRef {
  type: 'ForgetResource';
  resourceName: string;
}

/** Revokes every grant of a user who has been deleted. */
export interface ForgetUser {
  type: 'ForgetUser';
  userId: string;
  username: string;
  reason?: string;
}

export type GrantCommand = (GrantAccess | RevokeAccess | ForgetResource | ForgetUser) & {
  /** The admin who asks. One who was demoted while the request was under way is refused. */
  asAdmin?: string;
};

function decideGrantAccess(command: GrantAccess, state: AccessState): GrantEvent[] {
  const { type: _type, at, ...grant } = command;
  const account = state.accounts.get(grant.userId);
  if (!account) throw invalid({ userId: grantMessages.unknownUser });
  if (may(account, 'seeEverything')) throw invalid({ userId: grantMessages.adminUser });
  if (isExpired(grant, at)) throw invalid({ expiresAt: grantMessages.pastExpiry });

  const held = state.grants.get(account.id)?.get(resourceKey(grant));
  const sameTerms = held?.accessLevel === grant.accessLevel && held.expiresAt === grant.expiresAt;
  if (sameTerms && (grant.reason === null || grant.reason === held.reason)) return [];
  const replaces = held ? { accessLevel: held.accessLevel, expiresAt: held.expiresAt } : null;
  const grantId = held?.id ?? grant.grantId;
  return [
    { type: 'AccessGranted', data: { ...grant, grantId, username: account.username, replaces } },
  ];
}

function revocationOf(
  grant: HeldGrant,
  why: {
    username: string;
    cause: 'revoked' | 'user_deleted' | 'resource_deleted';
    resourceName?: string;
    reason?: string;
  },
): GrantEvent {
  const { id: grantId, userId, resourceType, resourceId, accessLevel, expiresAt } = grant;
  const { username, cause, resourceName = grant.resourceName, reason = null } = why;
  return {
    type: 'AccessRevoked',
    data: {
      grantId,
      userId,
      username,
      resourceType,
      resourceId,
      resourceName,
      accessLevel,
      expiresAt,
      cause,
      reason,
    },
  };
}

function holderOf(grant: HeldGrant, state: AccessState): string {
  return state.accounts.get(grant.userId)?.username ?? grant.userId;
}

function decideRevokeAccess(command: RevokeAccess, state: AccessState): GrantEvent[] {
  const grant = state.grantsById.get(command.grantId);
  if (!grant) throw notFound('Grant');
  return [revocationOf(grant, { ...command, username: holderOf(grant, state), cause: 'revoked' })];
}

function decideForgetResource(command: ForgetResource, state: AccessState): GrantEvent[] {
  const key = resourceKey(command);
  const { resourceName } = command;
  return [...(state.grantees.get(key) ?? [])].flatMap((userId) => {
    const grant = state.grants.get(userId)?.get(key);
    if (!grant) return [];
    return revocationOf(grant, {
      username: holderOf(grant, state),
      cause: 'resource_deleted',
      resourceName,
    });
  });
}

export function decideForgetUser(
  { userId, username, reason }: Omit<ForgetUser, 'type'>,
  state: AccessState,
): GrantEvent[] {
  const grants = [...(state.grants.get(userId)?.values() ?? [])];
  return grants.map((grant) => revocationOf(grant, { username, cause: 'user_deleted', reason }));
}

function decide(command: GrantCommand, state: AccessState): GrantEvent[] {
  if (command.asAdmin && !stillMay(state, command.asAdmin, 'manageGrants'))
    throw forbidden(grantMessages.denied);
  switch (command.type) {
    case 'GrantAccess':
      return decideGrantAccess(command, state);
    case 'RevokeAccess':
      return decideRevokeAccess(command, state);
    case 'ForgetResource':
      return decideForgetResource(command, state);
    case 'ForgetUser':
      return decideForgetUser(command, state);
  }
}

export const grantDecider: Decider<GrantCommand, AccessState, AccessEvent> = {
  ...accessFold,
  decide,
};
