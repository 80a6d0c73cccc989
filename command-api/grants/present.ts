import { isExpired } from '../../contracts/access.ts';
import type { Grant } from '../../contracts/grants.ts';
import { fullName } from '../../contracts/users.ts';
import type { Caller } from '../../core/auth/sessions.ts';
import type { HeldGrant } from '../../domain/access.ts';

export function presentGrant(
  grant: HeldGrant,
  { access, at }: Pick<Caller, 'access' | 'at'>,
): Grant {
  const {
    id,
    userId,
    resourceType,
    resourceId,
    resourceName,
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
