import { isExpired } from '../../contracts/access-rule.ts';
import { type Grant, grant } from '../../contracts/grants.ts';
import { fullName } from '../../contracts/users.ts';
import type { Caller } from '../../core/auth/sessions.ts';
import type { HeldGrant } from '../../domain/access.ts';
import { folderPath } from '../../domain/organisation.ts';
import { exposed } from '../http/present.ts';

/** Its holder and any folder are named as they are called now. */
export function presentGrant(held: HeldGrant, { access, at }: Caller): Grant {
  const { userId, groupId, resourceId } = held;
  const account = access.accounts.get(held.holderId);
  return exposed(grant, {
    ...held,
    userName: userId && (account ? fullName(account) : userId),
    userEmail: userId && (account?.email ?? ''),
    userIsActive: userId ? (account?.isActive ?? false) : null,
    groupName: groupId && (access.groups.get(groupId)?.name ?? held.holderName),
    resourceName: access.folders.has(resourceId)
      ? folderPath(access, resourceId)
      : held.resourceName,
    expired: isExpired(held, at),
  });
}
