// Holdings, changes and accounts as the API gives them, under the names of their time.
import { abilities } from '../../../contracts/access-rule.ts';
import {
  type AccessChange,
  type AccessRow,
  type AuditUser,
  auditUser,
} from '../../../contracts/audit.ts';
import type { AccessPath } from '../../../contracts/grants.ts';
import type { Account } from '../../../domain/accounts.ts';
import type { HoldingChange } from './changes.ts';
import { type Holding, ownRowsOf } from './holding.ts';
import { subjectsOf } from './scope.ts';
import { attributesIn, groupsIn, type World } from './world.ts';

type Names = Pick<
  AccessRow,
  'id' | 'userId' | 'username' | 'address' | 'resourceType' | 'resourceId' | 'resourceName'
>;

function namesOf({ account, address, resource }: Holding): Names {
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

function pathsOf({ world, paths }: Holding): AccessPath[] {
  return paths.map(({ grant, groupId, folderId, level, runOnly, asAuthor }) => ({
    grantId: grant.id,
    groupId,
    groupName: groupId && (world.group(groupId)?.name ?? null),
    folderId,
    folderName: folderId && world.folderName(folderId),
    accessLevel: level,
    runOnly,
    asAuthor,
    expiresAt: grant.expiresAt,
  }));
}

type Ways = Pick<AccessRow, 'groupName' | 'folderName' | 'paths' | 'isListed' | 'mailGroups'>;

function waysOf(holding: Holding): Ways {
  const { world, mail } = holding;
  const paths = pathsOf(holding);
  const groups = mail?.groupIds.flatMap((id) => world.group(id) ?? []) ?? [];
  const mailGroups = groups.map(({ id, name }) => ({ id, name }));
  const { groupName = mailGroups[0]?.name ?? null, folderName = null } = paths[0] ?? {};
  return { groupName, folderName, paths, isListed: mail?.isListed ?? false, mailGroups };
}

export function rowOf(holding: Holding): AccessRow {
  const { resource, level, runOnly, via } = holding;
  const grant = holding.paths[0]?.grant;
  return {
    ...namesOf(holding),
    resourceActive: resource.isActive,
    accessLevel: level,
    via,
    grantedBy: grant?.grantedBy ?? null,
    grantedAt: grant?.grantedAt ?? null,
    expiresAt: grant?.expiresAt ?? null,
    reason: grant?.reason ?? null,
    runOnly,
    couldEdit: via !== 'recipient' && abilities({ level, runOnly, via }, resource).write,
    ...waysOf(holding),
    ownRows: ownRowsOf(holding),
  };
}

export function changeRowOf(found: HoldingChange, event: AccessChange['event']): AccessChange {
  const { moment, change, holding, before, after } = found;
  const names = namesOf(holding);
  const { userId, resourceId } = subjectsOf(holding.world.past, moment);
  // Only the expiry of a group's or a folder's grant makes several changes.
  const expiryId = userId && resourceId ? 'expiry' : `expiry/${names.id}`;
  return {
    ...names,
    id: `${event.id}/${moment.isExpiry ? expiryId : names.id}`,
    at: moment.at,
    change,
    before: before?.level ?? null,
    after: after?.level ?? null,
    via: holding.via,
    runOnlyBefore: before?.runOnly ?? false,
    runOnlyAfter: after?.runOnly ?? false,
    ...waysOf(holding),
    pathsBefore: before ? pathsOf(before) : [],
    ownRowsBefore: before && ownRowsOf(before),
    ownRowsAfter: after && ownRowsOf(after),
    event,
  };
}

export function accountRowOf(world: World, account: Account): AuditUser {
  const groups = groupsIn(world, account.id).sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const allAttributes = attributesIn(world, account);
  return auditUser.parse({ ...account, userId: account.id, groups, allAttributes });
}
