// Who has access to one thing now, and through what.
import {
  abilities,
  type Access,
  accessToFolder,
  foldersAbove,
  grantsReaching,
  isExpired,
  type Path,
  unionOf,
} from '../../contracts/access-rule.ts';
import type { AccessPath, PersonWithAccess, Target } from '../../contracts/grants.ts';
import { fullName } from '../../contracts/users.ts';
import { type AccessState, grantsOn, type HeldGrant, lookupsIn } from '../../domain/access.ts';
import type { Account } from '../../domain/accounts.ts';
import { folderPath } from '../../domain/organisation.ts';
import { lackOf } from '../executions/own-rows.ts';
import { authorGrants } from './authors.ts';
import { accessTo, type Asker, type LoadedTarget, type Resource } from './resources.ts';

/** The grants on a target, and then those on each folder above it. Expired ones are among them. */
export function grantsCovering(state: AccessState, target: Target): HeldGrant[] {
  const folders = foldersAbove(lookupsIn(state), target.resourceId).map((resourceId): Target => ({
    resourceType: 'folder',
    resourceId,
  }));
  return [target, ...folders].flatMap((each) => grantsOn(state, each));
}

/** The active users, admins aside, who hold one of these grants or are in a group that does. */
export function peopleHolding(state: AccessState, grants: HeldGrant[]): Account[] {
  const userIds = grants.flatMap(({ holderId, groupId }) =>
    groupId ? [...(state.groups.get(groupId)?.members.keys() ?? [])] : [holderId],
  );
  return [...new Set(userIds)]
    .filter((userId) => !state.beyondGrants.has(userId))
    .flatMap((userId) => state.accounts.get(userId) ?? []);
}

function presentPath(state: AccessState, path: Path<HeldGrant>): AccessPath {
  const { grant, groupId, folderId, level, runOnly, asAuthor } = path;
  return {
    grantId: grant.id,
    groupId,
    groupName: groupId && (state.groups.get(groupId)?.name ?? null),
    folderId,
    folderName: folderId && folderPath(state, folderId),
    accessLevel: level,
    runOnly,
    asAuthor,
    expiresAt: grant.expiresAt,
  };
}

/** `resource` is the target, if that is a report or an upload. */
function accessOn(
  asker: Asker,
  target: Target,
  resource: Resource | null,
): Access<HeldGrant> | null {
  // On an open upload, a grant adds nothing. What it would give is shown all the same.
  if (resource) return accessTo(asker, { ...resource, restricted: true });
  const { account, access, at } = asker;
  const { resourceType: type, resourceId: id } = target;
  const reaching = grantsReaching(account.id, { type, id }, lookupsIn(access), at);
  if (type === 'folder')
    return accessToFolder(id, reaching, authorGrants(asker).folderIds.length > 0);
  const reads = { level: 'read', runOnly: false, asAuthor: false } as const;
  return unionOf(reaching.map((reach) => ({ ...reach, ...reads })));
}

/** Any of these gives some access, so the rule need be asked only of the people who are shown. */
export function liveGrantsCovering(
  { access, at }: Omit<Asker, 'account'>,
  target: Target,
): HeldGrant[] {
  return grantsCovering(access, target).filter((grant) => !isExpired(grant, at));
}

export function withAccess(
  { access, at }: Omit<Asker, 'account'>,
  account: Account,
  target: Target,
  { resource, parameters }: LoadedTarget,
): PersonWithAccess {
  const asker = { account, access, at };
  const held = accessOn(asker, target, resource);
  if (!held)
    throw new Error(`${account.id} holds a grant on ${target.resourceId}, but has no access`);
  return {
    id: account.id,
    username: account.username,
    userName: fullName(account),
    accessLevel: held.level,
    runOnly: held.runOnly,
    canEdit: resource !== null && abilities(held, resource).write,
    ownRowsProblem: lackOf(asker, parameters ?? []),
    paths: held.paths.map((path) => presentPath(access, path)),
  };
}
