import { conflict, forbidden, invalid, notFound } from '../contracts/errors.ts';
import { type GroupDetails, type GroupEvent, groupMessages } from '../contracts/groups.ts';
import { MAX_GROUP_MEMBERS, MAX_MEMBER_CHANGES } from '../contracts/limits.ts';
import { identityKey } from '../contracts/users.ts';
import { type AccessEvent, accessFold, type AccessState, stillMay } from './access.ts';
import { checkVersion, type Decider, difference } from './decider.ts';
import { decideForgetHolder } from './grants.ts';
import type { Group } from './organisation.ts';

export interface CreateGroup extends GroupDetails {
  type: 'CreateGroup';
  groupId: string;
  memberIds: string[];
}

export interface UpdateGroup extends Partial<GroupDetails> {
  type: 'UpdateGroup';
  groupId: string;
  /** All the members that it is to have. */
  memberIds?: string[];
  /** Or some to add and to remove. */
  add?: string[];
  remove?: string[];
  version?: number;
  reason?: string;
}

export interface DeleteGroup {
  type: 'DeleteGroup';
  groupId: string;
  reason?: string;
}

export type GroupCommand = (CreateGroup | UpdateGroup | DeleteGroup) & {
  /** The admin who asks. One who was demoted while the request was under way is refused. */
  asAdmin?: string;
};

type Edit = Omit<(GroupEvent & { type: 'GroupJoined' })['data'], 'userId' | 'username'>;

export function existingGroup(state: AccessState, groupId: string): Group {
  const group = state.groups.get(groupId);
  if (!group) throw notFound('Group');
  return group;
}

function checkUnique(state: AccessState, groupId: string, name: string): void {
  const key = identityKey(name);
  if (state.groups.some((other) => other.id !== groupId && identityKey(other.name) === key))
    throw conflict('duplicate', groupMessages.nameTaken, 'name');
}

function memberEvents(
  type: 'GroupJoined' | 'GroupLeft',
  userIds: string[],
  edit: Edit,
  state: AccessState,
): GroupEvent[] {
  return userIds.map((userId) => {
    const account = state.accounts.get(userId);
    if (!account) throw invalid({ memberIds: groupMessages.unknownMember(userId) });
    return { type, data: { ...edit, userId, username: account.username } };
  });
}

function checkChanges(count: number): void {
  if (count > MAX_MEMBER_CHANGES) throw invalid({ memberIds: groupMessages.tooManyChanges });
}

function decideCreateGroup(command: CreateGroup, state: AccessState): GroupEvent[] {
  const { groupId, name: groupName, attributes } = command;
  if (state.groups.has(groupId)) return [];
  checkUnique(state, groupId, groupName);
  const memberIds = [...new Set(command.memberIds)];
  checkChanges(memberIds.length);
  return [
    { type: 'GroupCreated', data: { groupId, groupName, attributes } },
    ...memberEvents('GroupJoined', memberIds, { groupId, groupName, version: 1 }, state),
  ];
}

function wantedMembers(command: UpdateGroup, group: Group, state: AccessState): Set<string> {
  const { memberIds = group.members.keys(), add = [] } = command;
  const remove = new Set(command.remove);
  const both = add.find((userId) => remove.has(userId));
  if (both !== undefined) {
    const username = state.accounts.get(both)?.username ?? both;
    throw invalid({ remove: groupMessages.addedAndRemoved(username) });
  }
  const wanted = new Set([...memberIds, ...add].filter((userId) => !remove.has(userId)));
  if (wanted.size > MAX_GROUP_MEMBERS) throw invalid({ memberIds: groupMessages.tooManyMembers });
  return wanted;
}

function decideUpdateGroup(command: UpdateGroup, state: AccessState): GroupEvent[] {
  const { groupId, name, attributes, reason } = command;
  const group = existingGroup(state, groupId);
  checkVersion(command.version, group.version);
  if (name !== undefined) checkUnique(state, groupId, name);

  const wanted = wantedMembers(command, group, state);
  const leaving = [...group.members.keys()].filter((userId) => !wanted.has(userId)).sort();
  const joining = [...wanted].filter((userId) => !group.members.has(userId));
  checkChanges(leaving.length + joining.length);

  const edit = { groupId, groupName: name ?? group.name, version: group.version + 1, reason };
  const change = difference<GroupDetails>(group, { name, attributes });
  // Leaving comes first and joining last, so no step shows attributes that someone never held.
  return [
    ...memberEvents('GroupLeft', leaving, edit, state),
    ...(change ? [{ type: 'GroupUpdated', data: { ...edit, ...change } } as const] : []),
    ...memberEvents('GroupJoined', joining, edit, state),
  ];
}

function decideDeleteGroup({ groupId, reason }: DeleteGroup, state: AccessState): AccessEvent[] {
  const { name: groupName } = existingGroup(state, groupId);
  return [
    { type: 'GroupDeleted', data: { groupId, groupName, reason } },
    ...decideForgetHolder({ holderId: groupId, reason }, state),
  ];
}

function decide(command: GroupCommand, state: AccessState): AccessEvent[] {
  if (command.asAdmin && !stillMay(state, command.asAdmin, 'manageGroups'))
    throw forbidden(groupMessages.denied);
  switch (command.type) {
    case 'CreateGroup':
      return decideCreateGroup(command, state);
    case 'UpdateGroup':
      return decideUpdateGroup(command, state);
    case 'DeleteGroup':
      return decideDeleteGroup(command, state);
  }
}

export const groupDecider: Decider<GroupCommand, AccessState, AccessEvent> = {
  ...accessFold,
  decide,
};
