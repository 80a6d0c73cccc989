import { accessOf } from '../../../contracts/access-rule.ts';
import type { AccessRow } from '../../../contracts/audit.ts';
import type { AccessLevel, ResourceType } from '../../../contracts/grants.ts';
import { fullName, identityKey } from '../../../contracts/users.ts';
import type { Account } from '../../../domain/accounts.ts';
import { folded, wordsOf } from '../../engine/projection.ts';
import type { PastGrant, PastResource } from './facts.ts';
import type { Past } from './past.ts';
import type { Timeline } from './timeline.ts';

/** Someone's access to one resource, with both as they then were. */
export interface Holding {
  account: Account | null;
  address: string | null;
  resource: PastResource;
  level: AccessLevel;
  via: AccessRow['via'];
  grant: PastGrant | null;
}

export interface HoldingFilter {
  userId?: string[];
  resourceId?: string[];
  resourceType?: ResourceType[];
  via?: Holding['via'][];
  accessLevel?: AccessLevel[];
  q?: string;
}

export function holdingOf(
  account: Account | null,
  resource: PastResource | null,
  grant: PastGrant | null,
  at: string,
): Holding | null {
  if (!account || !resource) return null;
  const access = accessOf(
    account,
    resource,
    { groupsOf: () => [], folderOf: () => null, grantOf: () => grant ?? undefined },
    at,
  );
  if (!access) return null;
  const { level, via } = access;
  return { account, address: null, resource, level, via, grant: via === 'grant' ? grant : null };
}

/** Mail still goes to the address of an inactive or deleted account, which then stands alone. */
export function recipientsIn(
  past: Past,
  resource: PastResource,
  addresses: string[],
  stateOf: (timeline: Timeline<Account> | undefined) => Account | null,
): Holding[] {
  if (!resource.isActive) return [];
  return addresses.map((address) => {
    const key = identityKey(address);
    const account = [...(past.owners.get(key) ?? [])]
      .map((userId) => stateOf(past.accounts.get(userId)))
      .find((each) => each?.isActive && identityKey(each.email) === key);
    return {
      account: account ?? null,
      address,
      resource,
      level: 'read',
      via: 'recipient',
      grant: null,
    };
  });
}

export function textOf(account: Account): string {
  return folded(fullName(account), account.username, account.email, account.id);
}

export function matcher(filter: HoldingFilter): (holding: Holding) => boolean {
  const { userId, resourceId, resourceType, via, accessLevel } = filter;
  const words = wordsOf(filter.q);
  const allows = (wanted: string[] | undefined, value: string | undefined): boolean =>
    !wanted || (value !== undefined && wanted.includes(value));
  const hasWords = ({ account, address, resource }: Holding): boolean => {
    const text = folded(account && textOf(account), address, resource.name);
    return words.every((word) => text.includes(word));
  };
  return (holding) =>
    allows(via, holding.via) &&
    allows(accessLevel, holding.level) &&
    allows(resourceType, holding.resource.type) &&
    allows(userId, holding.account?.id) &&
    allows(resourceId, holding.resource.id) &&
    (words.length === 0 || hasWords(holding));
}

/** What a row of access and a change in access have in common. */
export function namesOf({
  account,
  address,
  resource,
}: Holding): Pick<
  AccessRow,
  'id' | 'userId' | 'username' | 'address' | 'resourceType' | 'resourceId' | 'resourceName'
> {
  return {
    id: `${address ?? account?.id}/${resource.id}`,
    userId: account?.id ?? null,
    username: account?.username ?? null,
    address,
    resourceType: resource.type,
    resourceId: resource.id,
    resourceName: resource.name,
  };
}

export function rowOf(holding: Holding): AccessRow {
  const { resource, level, via, grant } = holding;
  return {
    ...namesOf(holding),
    resourceActive: resource.isActive,
    accessLevel: level,
    via,
    grantedBy: grant?.grantedBy ?? null,
    grantedAt: grant?.grantedAt ?? null,
    expiresAt: grant?.expiresAt ?? null,
    reason: grant?.reason ?? null,
  };
}
