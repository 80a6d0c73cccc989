// The made-up company's groups and folders. Everyone may run the reports in the folder Company, and
// each department those in its own.
import { randomUUID } from 'node:crypto';
import type { Actor } from '../../contracts/envelope.ts';
import { PATH_SEPARATOR, type Place } from '../../contracts/folders.ts';
import type { AccessLevel, TargetType } from '../../contracts/grants.ts';
import { userIdOf } from '../../contracts/users.ts';
import { ACCESS_STREAM, type AccessEvent } from '../../domain/access.ts';
import type { LogWriter } from './log-writer.ts';

export const ADMIN: Actor = { id: userIdOf(1), username: 'admin' };

export type MadeFolder = NonNullable<Place>;

export interface MadeGroup {
  groupId: string;
  groupName: string;
  version: number;
  /** The one that it is granted, and then those below it. */
  folders: MadeFolder[];
  grants: number;
}

export interface Named {
  resourceType: TargetType;
  resourceId: string;
  resourceName: string;
}

const TOPICS = ['Sales', 'Stock', 'People', 'Projects'];
const SOURCE: Named = {
  resourceType: 'data_source',
  resourceId: 'default',
  resourceName: 'Warehouse',
};

function write(log: LogWriter, event: AccessEvent): void {
  log.write(ACCESS_STREAM, ADMIN, event);
}

function addFolder(log: LogWriter, name: string, parent: Place): MadeFolder {
  const folderId = randomUUID();
  write(log, { type: 'FolderCreated', data: { folderId, name, parent } });
  return { id: folderId, path: parent ? parent.path + PATH_SEPARATOR + name : name };
}

function asTarget({ id, path }: MadeFolder): Named {
  return { resourceType: 'folder', resourceId: id, resourceName: path };
}

function grant(log: LogWriter, group: MadeGroup, target: Named, accessLevel: AccessLevel): void {
  const { groupId, groupName } = group;
  const holder = { userId: null, username: null, groupId, groupName };
  const terms = { accessLevel, runOnly: accessLevel === 'execute', expiresAt: null };
  const data = {
    grantId: randomUUID(),
    ...holder,
    ...target,
    ...terms,
    reason: null,
    replaces: null,
  };
  write(log, { type: 'AccessGranted', data });
  group.grants += 1;
}

function addGroup(
  log: LogWriter,
  groupName: string,
  folderName: string,
  below: string[],
  region: string,
): MadeGroup {
  const groupId = randomUUID();
  write(log, {
    type: 'GroupCreated',
    data: { groupId, groupName, attributes: { region: [region] } },
  });
  const top = addFolder(log, folderName, null);
  const folders = [top, ...below.map((name) => addFolder(log, name, top))];
  const group = { groupId, groupName, version: 1, folders, grants: 0 };
  grant(log, group, asTarget(top), 'execute');
  return group;
}

export function addEveryone(log: LogWriter): MadeGroup {
  return addGroup(log, 'Everyone', 'Company', TOPICS, 'Head office');
}

/** The members of every fifth are authors in its folder Monthly. */
export function addDepartment(log: LogWriter, number: number): MadeGroup {
  const name = `Department ${number}`;
  const group = addGroup(log, name, name, ['Monthly'], `Region ${number % 12}`);
  const [, monthly] = group.folders;
  if (monthly && number % 5 === 0) {
    grant(log, group, asTarget(monthly), 'write');
    grant(log, group, SOURCE, 'read');
  }
  return group;
}

export function changeMember(
  log: LogWriter,
  type: 'GroupJoined' | 'GroupLeft',
  group: MadeGroup,
  { id: userId, username }: Actor,
): void {
  const { groupId, groupName } = group;
  write(log, { type, data: { groupId, groupName, version: ++group.version, userId, username } });
}

export function move(
  log: LogWriter,
  item: Named & { resourceType: 'instant_report' | 'auto_mail' },
  from: Place,
  to: MadeFolder,
): void {
  if (from !== to) write(log, { type: 'ItemMoved', data: { ...item, from, to } });
}
