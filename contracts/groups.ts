import { z } from 'zod';
import { attributes, attributesInput } from './attributes.ts';
import type { EventOf } from './envelope.ts';
import { changeOf, instant, reason, version, visibleLine } from './fields.ts';
import { MAX_GROUP_MEMBERS, MAX_MEMBER_CHANGES } from './limits.ts';

export const groupMessages = {
  nameRequired: 'Group name is required',
  nameTaken: 'There is already a group of this name',
  unknownMember: (userId: string): string => `There is no such user: ${userId}`,
  addedAndRemoved: (username: string): string => `${username} cannot be both added and removed`,
  tooManyMembers: `A group can have at most ${MAX_GROUP_MEMBERS} members`,
  tooManyChanges: `At most ${MAX_MEMBER_CHANGES} people can join or leave a group in one change`,
  denied: "You don't have permission to access groups.",
};

const details = z.object({ name: z.string(), attributes });
export type GroupDetails = z.infer<typeof details>;

const about = { groupId: z.string(), groupName: z.string() };
/** `version` is the group's after the event. Events of one command share it. */
const edit = { ...about, version, reason: z.string().optional() };
const member = { userId: z.string(), username: z.string() };

export const groupEvents = {
  GroupCreated: z.object({ ...about, attributes }),
  GroupUpdated: z.object({ ...edit, ...changeOf(details) }),
  GroupJoined: z.object({ ...edit, ...member }),
  /** Deleting the account or the group ends a membership too, without this event. */
  GroupLeft: z.object({ ...edit, ...member }),
  GroupDeleted: z.object({ ...about, reason: z.string().optional() }),
};
export type GroupEvent = EventOf<typeof groupEvents>;

export const group = details.extend({
  id: z.string(),
  /** Inactive members are among them, and get nothing until they are activated. */
  memberIds: z.array(z.string()),
  createdAt: instant,
  version,
});
export type Group = z.infer<typeof group>;

const name = visibleLine(groupMessages.nameRequired, 100);
const userIds = z.array(z.string().max(100)).max(MAX_GROUP_MEMBERS, groupMessages.tooManyMembers);

export const createGroup = z.object({
  name,
  memberIds: userIds.default([]),
  attributes: attributesInput.default({}),
});

export const updateGroup = z
  .object({ name, memberIds: userIds, attributes: attributesInput, version, reason })
  .partial();

/** Changes some members, and leaves the others as they are, whoever added them meanwhile. */
export const changeMembers = z.object({ add: userIds, remove: userIds, reason }).partial();
