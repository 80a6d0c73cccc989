import { listOf } from '../../contracts/fields.ts';
import { withReason } from '../../contracts/grants.ts';
import {
  changeMembers,
  createGroup,
  group,
  type Group as Presented,
  groupMessages,
  updateGroup,
} from '../../contracts/groups.ts';
import { addGroup, deleteGroup, editGroup } from '../../core/groups/commands.ts';
import { existingGroup } from '../../domain/groups.ts';
import { type Group, groupsOf } from '../../domain/organisation.ts';
import { requires } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { exposed } from '../http/present.ts';
import { route, type Route } from '../http/route.ts';

function presentGroup(held: Group): Presented {
  return exposed(group, { ...held, memberIds: [...held.members.keys()].sort() });
}

const path = '/api/admin/groups';
const allow = requires('manageGroups', groupMessages.denied);

export const groupRoutes: Route[] = [
  route(`GET ${path}`, {
    summary: 'List groups',
    allow,
    query: listQuery({ filter: { memberId: filterText }, sorts: sortsBy('name', 'createdAt') }),
    answer: listOf('groups', group),
    handle(request) {
      const { caller, query } = request;
      const { memberId } = query.filter;
      const all = memberId ? groupsOf(caller.access, memberId) : [...caller.access.groups.values()];
      const { items, total } = pageOf(all, query, ({ name }) => [name]);
      return listAnswer(request, 'groups', { items: items.map(presentGroup), total });
    },
  }),

  route(`POST ${path}`, {
    summary: 'Create a group',
    allow,
    body: createGroup,
    status: 201,
    answer: group,
    handle: async ({ api, caller, body, cause }) =>
      presentGroup(await addGroup(api, caller, body, cause)),
  }),

  route(`GET ${path}/:id`, {
    summary: 'Read a group',
    allow,
    answer: group,
    handle: ({ caller, id }) => presentGroup(existingGroup(caller.access, id)),
  }),

  route(`PUT ${path}/:id`, {
    summary: 'Change a group',
    allow,
    body: updateGroup,
    answer: group,
    handle: async ({ api, caller, id, body, cause }) =>
      presentGroup(await editGroup(api, caller, { ...body, groupId: id }, cause)),
  }),

  route(`POST ${path}/:id/members`, {
    summary: 'Add members to a group, or remove some',
    allow,
    body: changeMembers,
    answer: group,
    handle: async ({ api, caller, id, body, cause }) =>
      presentGroup(await editGroup(api, caller, { ...body, groupId: id }, cause)),
  }),

  route(`DELETE ${path}/:id`, {
    summary: 'Delete a group',
    allow,
    query: withReason,
    body: withReason,
    answer: group,
    handle: async ({ api, caller, id, query, body, cause }) =>
      presentGroup(await deleteGroup(api, caller, { groupId: id, ...query, ...body }, cause)),
  }),
];
