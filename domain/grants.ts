import { may } from '../contracts/access.ts';
import { isExpired } from '../contracts/access-rule.ts';
import { forbidden, invalid, notFound } from '../contracts/errors.ts';
import { type GrantEvent, grantMessages, type Target, type Terms } from '../contracts/grants.ts';
import {
  type AccessEvent,
  accessFold,
  type AccessState,
  grantFor,
  grantsOf,
  grantsOn,
  type HeldGrant,
  stillMay,
} from './access.ts';
import type { Decider } from './decider.ts';

export interface Holder {
  type: 'user' | 'group';
  id: string;
  /** Used unless the holder already has a grant on the resource. */
  grantId: string;
  /** The field of the request that names them. */
  field: string;
}

export interface GrantAccess extends Terms, Target {
  type: 'GrantAccess';
  holders: Holder[];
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

/** Revokes every grant on something that has been deleted, and takes it out of its folder. */
export interface ForgetResource extends Target {
  type: 'ForgetResource';
  /** The last that it had, if that is known. */
  resourceName?: string;
  reason?: string;
}

/** Revokes every grant of a user or a group that has been deleted. */
export interface ForgetHolder {
  type: 'ForgetHolder';
  holderId: string;
  reason?: string;
}

export type GrantCommand = (GrantAccess | RevokeAccess | ForgetResource | ForgetHolder) & {
  /** The admin who asks. One who was demoted while the request was under way is refused. */
  asAdmin?: string;
};

type Revocation = GrantEvent & { type: 'AccessRevoked' };
type HolderFields = Pick<Revocation['data'], 'userId' | 'username' | 'groupId' | 'groupName'>;

function fieldsOf({ type, id }: Pick<Holder, 'type' | 'id'>, name: string): HolderFields {
  return type === 'user'
    ? { userId: id, username: name, groupId: null, groupName: null }
    : { userId: null, username: null, groupId: id, groupName: name };
}

/** Refuses a holder who cannot be given a grant. */
function nameOf({ type, id, field }: Holder, state: AccessState): string {
  if (type === 'group') {
    const group = state.groups.get(id);
    if (!group) throw invalid({ [field]: grantMessages.unknownGroup });
    return group.name;
  }
  const account = state.accounts.get(id);
  if (!account) throw invalid({ [field]: grantMessages.unknownUser });
  if (may(account, 'seeEverything')) throw invalid({ [field]: grantMessages.adminUser });
  return account.username;
}

export function termsOf({ accessLevel, runOnly, expiresAt }: Terms): Terms {
  return { accessLevel, runOnly, expiresAt };
}

export function hasSameTerms(one: Terms, other: Terms): boolean {
  const { accessLevel, runOnly, expiresAt } = one;
  return (
    accessLevel === other.accessLevel && runOnly === other.runOnly && expiresAt === other.expiresAt
  );
}

function grantTo(holder: Holder, command: GrantAccess, state: AccessState): GrantEvent[] {
  const { resourceType, resourceId, resourceName, reason } = command;
  const name = nameOf(holder, state);
  if (isExpired(command, command.at)) throw invalid({ expiresAt: grantMessages.pastExpiry });
  const held = grantFor(state, holder.id, resourceType, resourceId);
  if (held && hasSameTerms(held, command) && (reason === null || reason === held.reason)) return [];
  const data = {
    grantId: held?.id ?? holder.grantId,
    ...fieldsOf(holder, name),
    resourceType,
    resourceId,
    resourceName,
    ...termsOf(command),
    reason,
    replaces: held ? termsOf(held) : null,
  };
  return [{ type: 'AccessGranted', data }];
}

function decideGrantAccess(command: GrantAccess, state: AccessState): GrantEvent[] {
  if (command.resourceType === 'folder' && !state.folders.has(command.resourceId))
    throw invalid({ resourceId: grantMessages.unknownResource });
  return command.holders.flatMap((holder) => grantTo(holder, command, state));
}

interface Why {
  cause: Revocation['data']['cause'];
  resourceName?: string;
  reason?: string;
}

export function revocationOf(grant: HeldGrant, state: AccessState, why: Why): GrantEvent {
  const { id: grantId, holderId: id, resourceType, resourceId } = grant;
  const { cause, resourceName = grant.resourceName, reason = null } = why;
  const name = state.accounts.get(id)?.username ?? state.groups.get(id)?.name ?? grant.holderName;
  const holder = fieldsOf({ type: grant.groupId ? 'group' : 'user', id }, name);
  const about = { grantId, ...holder, resourceType, resourceId, resourceName };
  return { type: 'AccessRevoked', data: { ...about, ...termsOf(grant), cause, reason } };
}

function decideRevokeAccess(command: RevokeAccess, state: AccessState): GrantEvent[] {
  const grant = state.grantsById.get(command.grantId);
  if (!grant) throw notFound('Grant');
  return [revocationOf(grant, state, { ...command, cause: 'revoked' })];
}

export function decideForgetResource(
  { resourceType, resourceId, resourceName, reason }: Omit<ForgetResource, 'type'>,
  state: AccessState,
): AccessEvent[] {
  const why = { cause: 'resource_deleted', resourceName, reason } as const;
  const grants = grantsOn(state, { resourceType, resourceId });
  const revocations = grants.map((grant) => revocationOf(grant, state, why));
  const item = state.items.get(resourceId);
  if (!item) return revocations;
  return [{ type: 'ItemForgotten', data: { resourceType: item.type, resourceId } }, ...revocations];
}

export function decideForgetHolder(
  { holderId, reason }: Omit<ForgetHolder, 'type'>,
  state: AccessState,
): GrantEvent[] {
  return [...grantsOf(state, holderId).values()].map((grant) =>
    revocationOf(grant, state, { cause: grant.groupId ? 'group_deleted' : 'user_deleted', reason }),
  );
}

function decide(command: GrantCommand, state: AccessState): AccessEvent[] {
  if (command.asAdmin && !stillMay(state, command.asAdmin, 'manageGrants'))
    throw forbidden(grantMessages.denied);
  switch (command.type) {
    case 'GrantAccess':
      return decideGrantAccess(command, state);
    case 'RevokeAccess':
      return decideRevokeAccess(command, state);
    case 'ForgetResource':
      return decideForgetResource(command, state);
    case 'ForgetHolder':
      return decideForgetHolder(command, state);
  }
}

export const grantDecider: Decider<GrantCommand, AccessState, AccessEvent> = {
  ...accessFold,
  decide,
};
