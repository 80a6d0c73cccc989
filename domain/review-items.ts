// Which grants and memberships a review lists, and what has become of each since.
import { isExpired } from '../contracts/access-rule.ts';
import type { Target } from '../contracts/grants.ts';
import type { Given, ItemChange, ListedItem, NotCovered } from '../contracts/reviews.ts';
import { fullName } from '../contracts/users.ts';
import { type AccessState, grantFor, grantsOf, grantsOn, type HeldGrant } from './access.ts';
import {
  folderAndAbove,
  folderAndBelow,
  folderPath,
  type Group,
  itemsIn,
  type Membership,
} from './organisation.ts';

/** The `access` stream at an instant, which tells what has expired. */
export interface Present {
  access: AccessState;
  at: string;
}

/** A review's items, with the indexes that keep a decision from passing over them all. */
export interface ItemList {
  items: ListedItem[];
  byId: ReadonlyMap<string, ListedItem>;
  /** Of every item, by `keyOf`. */
  keys: ReadonlySet<string>;
}

type Sides = Pick<ListedItem, 'userId' | 'groupId'> & { resourceId?: string | null };

/** Who holds what. It stays the same when access is revoked and given anew. */
export function keyOf({ userId, groupId, resourceId }: Sides): string {
  return `${userId ?? ''}/${groupId ?? ''}/${resourceId ?? ''}`;
}

export function indexed(items: ListedItem[]): ItemList {
  const byId = new Map(items.map((item) => [item.id, item]));
  return { items, byId, keys: new Set(items.map(keyOf)) };
}

/** A deletion can leave its grants behind for a moment. They give nothing. */
function hasHolder({ holderId }: HeldGrant, access: AccessState): boolean {
  return access.accounts.has(holderId) || access.groups.has(holderId);
}

export interface Scope {
  grants: HeldGrant[];
  /** All their memberships are in the scope. */
  groups: Group[];
  /** The ids of those grants and groups that also give access outside the folder. */
  reachingFurther: ReadonlySet<string>;
}

function folderScope({ access, at }: Present, folderId: string): Scope {
  const asTarget = (id: string): Target => ({ resourceType: 'folder', resourceId: id });
  const liveOn = (targets: Target[]): HeldGrant[] =>
    targets
      .flatMap((target) => grantsOn(access, target))
      .filter((grant) => !isExpired(grant, at) && hasHolder(grant, access));

  const folderIds = folderAndBelow(access, folderId);
  const filed = folderIds.flatMap((id) => itemsIn(access, id));
  const inside = liveOn([
    ...folderIds.map(asTarget),
    ...filed.map(({ type, id }) => ({ resourceType: type, resourceId: id })),
  ]);
  const above = liveOn(folderAndAbove(access, folderId).slice(1).map(asTarget));
  const grants = [...inside, ...above];
  const holderIds = new Set(grants.map(({ holderId }) => holderId));
  const groups = [...holderIds].flatMap((id) => access.groups.get(id) ?? []);

  const insideIds = new Set(inside.map(({ id }) => id));
  const wider = groups.filter(({ id }) =>
    grantsOf(access, id).some((grant) => !insideIds.has(grant.id) && !isExpired(grant, at)),
  );
  return { grants, groups, reachingFurther: new Set([...above, ...wider].map(({ id }) => id)) };
}

/** The live grants and memberships that bear on a folder, or all of them. */
export function scopeOf(present: Present, folderId: string | null): Scope {
  if (folderId !== null) return folderScope(present, folderId);
  const { access, at } = present;
  const grants = [...access.grantsById.values()].filter(
    (grant) => !isExpired(grant, at) && hasHolder(grant, access),
  );
  return { grants, groups: [...access.groups.values()], reachingFurther: new Set() };
}

export function sizeOf({ grants, groups }: Scope): number {
  return groups.reduce((sum, { members }) => sum + members.size, grants.length);
}

function givenGrant(grant: HeldGrant): Given {
  const { id: grantId, accessLevel, runOnly, expiresAt, grantedAt, grantedBy } = grant;
  return { grantId, accessLevel, runOnly, expiresAt, grantedAt, grantedBy };
}

function givenMembership({ addedAt, addedBy }: Membership): Given {
  const noTerms = { grantId: null, accessLevel: null, runOnly: false, expiresAt: null };
  return { ...noTerms, grantedAt: addedAt, grantedBy: addedBy };
}

export type Unnumbered = Omit<ListedItem, 'id'>;
type Parties = Pick<
  ListedItem,
  `user${'Id' | 'name' | 'Name' | 'IsActive'}` | 'groupId' | 'groupName'
>;

function partiesOf(access: AccessState, userId: string | null, groupId: string | null): Parties {
  const account = userId === null ? undefined : access.accounts.get(userId);
  const group = groupId === null ? undefined : access.groups.get(groupId);
  return {
    userId,
    username: account?.username ?? null,
    userName: account ? fullName(account) : null,
    userIsActive: account?.isActive ?? null,
    groupId,
    groupName: group?.name ?? null,
  };
}

/** The present names of reports, uploads and data sources, by their ids. */
export type Names = ReadonlyMap<string, string>;

export function targetNameOf(grant: HeldGrant, access: AccessState, names: Names): string {
  const { resourceId, resourceName } = grant;
  if (access.folders.has(resourceId)) return folderPath(access, resourceId);
  return names.get(resourceId) ?? resourceName;
}

export function itemsOf(
  access: AccessState,
  { grants, groups, reachingFurther }: Scope,
  names: Names,
): Unnumbered[] {
  const ofGrant = (grant: HeldGrant): Unnumbered => ({
    type: 'grant',
    resourceType: grant.resourceType,
    resourceId: grant.resourceId,
    resourceName: targetNameOf(grant, access, names),
    reachesFurther: reachingFurther.has(grant.id),
    ...partiesOf(access, grant.userId, grant.groupId),
    ...givenGrant(grant),
  });
  const ofMembers = ({ id, members }: Group): Unnumbered[] =>
    [...members].map(([userId, membership]) => ({
      type: 'membership',
      resourceType: null,
      resourceId: null,
      resourceName: null,
      reachesFurther: reachingFurther.has(id),
      ...partiesOf(access, userId, id),
      ...givenMembership(membership),
    }));
  return [...grants.map(ofGrant), ...groups.flatMap(ofMembers)];
}

/** The grant that this holder has on this resource now, which may not be the listed one. */
export function heldGrantOf(item: ListedItem, access: AccessState): HeldGrant | undefined {
  const { grantId, userId, groupId, resourceType, resourceId } = item;
  if (resourceType === null || resourceId === null) return undefined;
  const grant =
    access.grantsById.get(grantId ?? '') ??
    grantFor(access, userId ?? groupId ?? '', resourceType, resourceId);
  return grant && hasHolder(grant, access) ? grant : undefined;
}

function givenNow(item: ListedItem, access: AccessState): Given | undefined {
  if (item.type === 'grant') {
    const grant = heldGrantOf(item, access);
    return grant && givenGrant(grant);
  }
  const membership = access.groups.get(item.groupId ?? '')?.members.get(item.userId ?? '');
  return membership && givenMembership(membership);
}

function isSame(one: Given, other: Given): boolean {
  return (
    one.grantId === other.grantId &&
    one.grantedAt === other.grantedAt &&
    one.accessLevel === other.accessLevel &&
    one.runOnly === other.runOnly &&
    one.expiresAt === other.expiresAt
  );
}

/** `null` if the access is still exactly as it was listed. */
export function changeSince(item: ListedItem, { access, at }: Present): ItemChange | null {
  const now = givenNow(item, access);
  if (!now) return { kind: 'ended' };
  if (isExpired(now, at)) return { kind: 'expired' };
  return isSame(item, now) ? null : { kind: 'replaced', ...now };
}

export function isInForce(change: ItemChange | null): boolean {
  return change === null || change.kind === 'replaced';
}

/** The same text for the same state of an item, and another for any other. */
export function markOf(change: ItemChange | null): string {
  if (change?.kind !== 'replaced') return change?.kind ?? 'listed';
  const { grantId, grantedAt, accessLevel, runOnly, expiresAt } = change;
  return [grantId, grantedAt, accessLevel, runOnly, expiresAt].join('/');
}

/** Their grant, their membership, or a grant to a group that they are in or were in at the opening. */
export function isOwn(
  userId: string,
  item: ListedItem,
  list: ItemList,
  access: AccessState,
): boolean {
  if (item.userId !== null) return item.userId === userId;
  const { groupId } = item;
  const isMember = access.groups.get(groupId ?? '')?.members.has(userId) ?? false;
  return isMember || list.keys.has(keyOf({ userId, groupId }));
}

/** What a review that was opened now would list, and this one does not. */
export function notCoveredBy(
  list: ItemList,
  present: Present,
  folderId: string | null,
): NotCovered {
  const { grants, groups } = scopeOf(present, folderId);
  const members = groups.flatMap(({ id: groupId, members: held }) =>
    [...held.keys()].map((userId) => ({ userId, groupId })),
  );
  const countNew = (all: Sides[]): number =>
    all.filter((sides) => !list.keys.has(keyOf(sides))).length;
  return { grants: countNew(grants), memberships: countNew(members) };
}
