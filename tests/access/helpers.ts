import { randomUUID } from 'node:crypto';
import type { Client } from '../harness/client.ts';

const unique = (word: string) => `${word} ${randomUUID().slice(0, 8)}`;

export function newGroup(admin: Client, members: Client[] = [], fields = {}) {
  const memberIds = members.map(({ user }) => user.id);
  return admin.ok('POST', '/admin/groups', { name: unique('Group'), memberIds, ...fields });
}

export function newFolder(admin: Client, parent?: { id: string }, name = unique('Folder')) {
  return admin.ok('POST', '/folders', { name, parentId: parent?.id });
}

export function grantGroup(admin: Client, group, resourceType, resourceId, accessLevel, more = {}) {
  const fields = { groupId: group.id, resourceType, resourceId, accessLevel, ...more };
  return admin.ok('POST', '/admin/access', fields);
}

export function refusal({ status, body }) {
  return [status, body.message];
}

/** The audit's sentences that match, oldest first. */
export async function summaries(admin: Client, filter: object): Promise<string[]> {
  const { events } = await admin.list('/audit/events', { filter, sort: ['at', 'ASC'] });
  return events.map(({ summary }) => summary);
}
