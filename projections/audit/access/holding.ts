import type { Person } from '../../../contracts/access.ts';
import { type Access, accessOf, type Lookups } from '../../../contracts/access-rule.ts';
import { attributeValues } from '../../../contracts/attributes.ts';
import type { AccessRow, OwnRows } from '../../../contracts/audit.ts';
import { attributeOf, FROM_EMAIL } from '../../../contracts/parameters.ts';
import type { Account } from '../../../domain/accounts.ts';
import type { PastGrant, PastResource } from './facts.ts';
import { attributesIn, type World } from './world.ts';

/** Someone's access to one resource, with both as they then were. */
export interface Holding extends Omit<Access<PastGrant>, 'via'> {
  world: World;
  account: Account | null;
  address: string | null;
  resource: PastResource;
  via: AccessRow['via'];
  /** Of a recipient: whether the address is listed, and which of the report's groups they are in. */
  mail?: { isListed: boolean; groupIds: string[] };
}

export function holdingOf(
  world: World,
  userId: string,
  resourceId: string,
  lookups: Lookups<PastGrant> = world,
): Holding | null {
  const account = world.account(userId);
  const resource = world.resource(resourceId);
  const access = account && resource && accessOf(account, resource, lookups, world.at);
  if (!access) return null;
  const { level, runOnly, via, paths } = access;
  return { world, account, address: null, resource, level, runOnly, via, paths };
}

/** The policy treats all accounts of one kind alike. A new field of `Person` must be added here. */
export function accountKind(account: Account | null): string {
  if (!account) return '';
  const { role, isActive, isAuditor } = account;
  return Object.values({ role, isActive, isAuditor } satisfies Required<Person>).join(' ');
}

/** All that bears on who reaches a resource and which rows they get, beside its folder and grants. */
export function resourceKind(resource: PastResource | null): string {
  if (!resource) return '';
  const { type, restricted, dataSourceId, limitedBy } = resource;
  return `${type} ${restricted} ${dataSourceId} ${limitedBy.join()}`;
}

/** What a parameter with this `from` was filled with. With no value, a run was refused. */
export function valuesOf(world: World, account: Account, from: string): string[] {
  const attribute = attributeOf({ from });
  if (attribute !== undefined) return attributeValues(attributesIn(world, account), attribute);
  if (from !== FROM_EMAIL) return [account.username];
  return account.emailProof ? [account.email] : [];
}

export function ownRowsOf({ world, account, resource, via }: Holding): OwnRows {
  if (!account || via === 'recipient' || resource.limitedBy.length === 0) return null;
  return resource.limitedBy.map((from) => ({ from, values: valuesOf(world, account, from) }));
}
