// Who may do what with a report or an upload. The live check and the audit's replay both ask this.
import { type Can, may, type Person } from './access.ts';
import {
  type AccessLevel,
  accessLevel,
  type ResourceType,
  type TargetType,
  type Terms,
} from './grants.ts';

export interface Guarded {
  type: ResourceType;
  id: string;
  /** Of a report. Its authors need a grant on this. */
  dataSourceId?: string;
  /** An upload that needs a grant. */
  restricted?: boolean;
  /** A report that only admins may change. */
  adminsEdit?: boolean;
}

/** The groups, folders and grants as they stand now, or as they stood at some instant. */
export interface Lookups<Grant extends Terms> {
  groupsOf(userId: string): Iterable<string>;
  /** The folder that holds a report, an upload or another folder. */
  folderOf(id: string): string | null;
  /** The holder is a user or a group. The grant may have expired. */
  grantOf(holderId: string, type: TargetType, id: string): Grant | undefined;
}

export type Member = Person & { id: string };

/** A live grant that reaches a person, and the group and the folder through which it does. */
export interface Reach<Grant> {
  grant: Grant;
  groupId: string | null;
  folderId: string | null;
}

interface Ability {
  level: AccessLevel;
  /** The level is `execute` on a report, but without editing and deleting it. */
  runOnly: boolean;
}

/** A grant with what it gives on one resource, which for a folder's grant is not its own level. */
export interface Path<Grant> extends Reach<Grant>, Ability {
  asAuthor: boolean;
}

export interface Access<Grant = Terms> extends Ability {
  via: 'admin' | 'grant' | 'open';
  /** The strongest first, and among equals the most direct. Empty unless `via` is `grant`. */
  paths: Path<Grant>[];
}

export function covers(held: AccessLevel, wanted: AccessLevel): boolean {
  return accessLevel.options.indexOf(held) >= accessLevel.options.indexOf(wanted);
}

/** A grant is dead from the instant of its expiry on. */
export function isExpired(grant: Pick<Terms, 'expiresAt'>, at: string): boolean {
  return grant.expiresAt !== null && grant.expiresAt <= at;
}

/** The folders that something is in, the nearest first. */
export function foldersAbove(lookups: Pick<Lookups<Terms>, 'folderOf'>, id: string): string[] {
  const folders: string[] = [];
  for (let each = lookups.folderOf(id); each !== null; each = lookups.folderOf(each)) {
    folders.push(each);
  }
  return folders;
}

/** The live grants of a person and their groups, on a target and on the folders above it. */
export function grantsReaching<Grant extends Terms>(
  userId: string,
  { type, id }: { type: TargetType; id: string },
  lookups: Lookups<Grant>,
  at: string,
): Reach<Grant>[] {
  const groupIds = [null, ...[...lookups.groupsOf(userId)].sort()];
  const found: Reach<Grant>[] = [];
  for (const folderId of [null, ...foldersAbove(lookups, id)]) {
    for (const groupId of groupIds) {
      const grant = lookups.grantOf(groupId ?? userId, folderId ? 'folder' : type, folderId ?? id);
      if (grant && !isExpired(grant, at)) found.push({ grant, groupId, folderId });
    }
  }
  return found;
}

export function mayQuery(
  userId: string,
  dataSourceId: string,
  lookups: Lookups<Terms>,
  at: string,
): boolean {
  return grantsReaching(userId, { type: 'data_source', id: dataSourceId }, lookups, at).length > 0;
}

/** Whether they hold exactly `write` on the folder or above it, which is half of being an author. */
export function mayWriteIn(
  userId: string,
  folderId: string,
  lookups: Lookups<Terms>,
  at: string,
): boolean {
  const reaching = grantsReaching(userId, { type: 'folder', id: folderId }, lookups, at);
  return reaching.some(({ grant }) => grant.accessLevel === 'write');
}

/** A folder's grant alone lets nobody change a report, since editing SQL reads the whole database. */
function pathOf<Grant extends Terms>(
  reach: Reach<Grant>,
  isReport: boolean,
  hasSource: () => boolean,
): Path<Grant> {
  const { accessLevel: level, runOnly } = reach.grant;
  const gives = (ability: Ability, asAuthor = false): Path<Grant> => ({
    ...reach,
    ...ability,
    asAuthor,
  });
  if (reach.folderId === null) return gives({ level, runOnly: isReport && runOnly });
  if (level === 'execute') return gives({ level, runOnly: isReport });
  if (level === 'write' && hasSource()) return gives({ level: 'execute', runOnly: false }, true);
  return gives({ level: 'read', runOnly: false });
}

function mayEdit({ level, runOnly }: Ability): boolean {
  return covers(level, 'write') && !runOnly;
}

function strengthOf({ level, runOnly }: Ability): number {
  return 2 * accessLevel.options.indexOf(level) - Number(runOnly);
}

/** What several grants give together: all that any of them gives. */
export function unionOf<Grant>(all: Path<Grant>[]): Access<Grant> | null {
  const paths = all.toSorted((a, b) => strengthOf(b) - strengthOf(a));
  const [strongest] = paths;
  if (!strongest) return null;
  const runOnly = strongest.runOnly && !paths.some(mayEdit);
  return { level: strongest.level, runOnly, via: 'grant', paths };
}

/** What the grants on a folder and above it give on a report in it, if its source is one of theirs. */
export function accessToFolder<Grant extends Terms>(
  id: string,
  reaching: Reach<Grant>[],
  hasSource: boolean,
): Access<Grant> | null {
  const onFolders = reaching.map((reach) => ({ ...reach, folderId: reach.folderId ?? id }));
  return unionOf(onFolders.map((reach) => pathOf(reach, true, () => hasSource)));
}

/** The one access rule. */
export function accessOf<Grant extends Terms>(
  person: Member,
  resource: Guarded,
  lookups: Lookups<Grant>,
  at: string,
): Access<Grant> | null {
  if (!person.isActive) return null;
  const ungranted = { runOnly: false, paths: [] };
  if (may(person, 'seeEverything')) return { ...ungranted, level: 'execute', via: 'admin' };

  const { type, dataSourceId } = resource;
  const isReport = type !== 'master_upload';
  const hasSource = (): boolean =>
    isReport && dataSourceId !== undefined && mayQuery(person.id, dataSourceId, lookups, at);
  const reaching = grantsReaching(person.id, resource, lookups, at);
  const granted = unionOf(reaching.map((reach) => pathOf(reach, isReport, hasSource)));
  if (isReport || resource.restricted) return granted;

  const level = person.isAuditor ? 'read' : 'execute';
  return granted && covers(granted.level, level) ? granted : { ...ungranted, level, via: 'open' };
}

/** What an access lets its holder do beyond looking. Only admins change upload configurations. */
export function abilities(
  access: Omit<Access, 'paths'> | null,
  resource: Pick<Guarded, 'type' | 'adminsEdit'>,
): Can {
  if (!access) return { write: false, execute: false };
  const editable = resource.type !== 'master_upload' && !resource.adminsEdit;
  return {
    write: access.via === 'admin' || (editable && mayEdit(access)),
    execute: covers(access.level, 'execute'),
  };
}
