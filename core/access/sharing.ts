// Who has access to one thing now, and through what.
import { may } from '../../contracts/access.ts';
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
import {
  type AccessState,
  existingAccount,
  grantsOn,
  type HeldGrant,
  lookupsIn,
} from '../../domain/access.ts';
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
  const people = new Map<string, Account>();
  function add(userId: string): void {
    const account = state.accounts.get(userId);
    if (account?.isActive && !may(account, 'seeEverything')) people.set(userId, account);
  }
  for (const { holderId, groupId } of grants) {
    if (groupId) state.groups.get(groupId)?.members.forEach((_, userId) => add(userId));
    else add(holderId);
  }
  return [...people.values()];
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

export type Named = Pick<PersonWithAccess, 'id' | 'username' | 'userName'>;

/** Any live grant gives some access, so the rule need be asked only of those who are shown. */
export function peopleReached({ access, at }: Omit<Asker, 'account'>, target: Target): Named[] {
  const live = grantsCovering(access, target).filter((grant) => !isExpired(grant, at));
  return peopleHolding(access, live).map((account) => {
    return { id: account.id, username: account.username, userName: fullName(account) };
  });
}

export function withAccess(
  { access, at }: Omit<Asker, 'account'>,
  person: Named,
  target: Target,
  { resource, parameters }: LoadedTarget,
): PersonWithAccess {
  const asker = { account: existingAccount(access, person.id), access, at };
  const held = accessOn(asker, target, resource);
  if (!held)
    throw new Error(`${person.id} holds a grant on ${target.resourceId}, but has no access`);
  return {
    ...person,
    accessLevel: held.level,
    runOnly: held.runOnly,
    canEdit: resource !== null && abilities(held, resource).write,
    ownRowsProblem: lackOf(asker, parameters ?? []),
    paths: held.paths.map((path) => presentPath(access, path)),
  };
}
