import { isExpired } from '../../contracts/access.ts';
import type { Grant } from '../../contracts/grants.ts';
import { fullName } from '../../contracts/users.ts';
import type { HeldGrant } from '../../core/access/grants.ts';
import type { AccessState } from '../../core/access/state.ts';
import { now } from '../../core/journal/cause.ts';

export function presentGrant(
  grant: HeldGrant,
  { accounts }: AccessState,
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
  const account = accounts.get(userId);
  return {
    id,
    userId,
    userName: account ? fullName(account) : userId,
    userEmail: account?.email ?? '',
    resourceType,
    resourceId,
    resourceName,
    accessLevel,
    grantedAt,
    grantedBy,
    expiresAt,
    reason,
    expired: isExpired(grant, now()),
  };
}
