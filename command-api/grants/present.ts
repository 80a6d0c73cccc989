import { isExpired } from '../../contracts/access.ts';
import type { Grant } from '../../contracts/grants.ts';
import { fullName } from '../../contracts/users.ts';
import type { HeldGrant } from '../../core/access/grants.ts';
import type { Caller } from '../../core/accounts/sessions.ts';

export function presentGrant(
  grant: HeldGrant,
  { access, at }: Pick<Caller, 'access' | 'at'>,
  resourceName = grant.resourceName,
): Grant {
  const {
    id,
    userId,
    resourceType,
    resourceId,
    accessLevel,
    grantedAt,
    grantedBy,
    expiresAt,
    reason,
  } = grant;
  const account = access.accounts.get(userId);
  return {
    id,
    userId,
    userName: account ? fullName(account) : userId,
    userEmail: account?.email ?? '',
    userIsActive: account?.isActive ?? false,
    resourceType,
    resourceId,
    resourceName,
    accessLevel,
    grantedAt,
    grantedBy,
    expiresAt,
    reason,
    expired: isExpired(grant, at),
  };
}
