import { z } from 'zod';
import { acknowledgement, linkMailPromise } from '../../contracts/auth.ts';
import { listOf } from '../../contracts/fields.ts';
import { withReason } from '../../contracts/grants.ts';
import { keptInOutbox } from '../../contracts/outbox.ts';
import {
  createUser,
  managedUser,
  role,
  updateUser,
  userMessages,
  userStats,
  type UserStats,
} from '../../contracts/users.ts';
import { allLockouts } from '../../core/auth/lockouts.ts';
import {
  addUser,
  deleteUser,
  editUser,
  mailResetLink,
  unlockUser,
} from '../../core/users/commands.ts';
import { existingAccount } from '../../domain/access.ts';
import { among, matching, NOT_DELETED, searching } from '../../projections/engine/conditions.ts';
import { namedAnyOf, users } from '../../projections/users.ts';
import { requires } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { groupNamesOf, presentManaged, presentUser } from './present.ts';

const allow = requires('manageUsers', userMessages.denied);

export const userRoutes: Route[] = [
  route('GET /api/admin/users', {
    summary: 'List users',
    allow,
    query: listQuery({
      filter: {
        role,
        isActive: z.boolean(),
        isAuditor: z.boolean(),
        awaitsApproval: z.boolean(),
        lockedOut: z.literal(true),
        groupId: filterText,
        /** Whole usernames or addresses, as in a pasted list. */
        named: oneOrMany(filterText),
      },
      sorts: {
        id: 'number',
        userId: 'number',
        name: 'nameKey',
        firstName: 'nameKey',
        username: 'usernameKey',
        email: 'emailKey',
        ...sortsBy('lastName', 'role', 'isActive', 'lastLogin', 'createdAt'),
      },
    }),
    answer: listOf('users', managedUser),
    async handle(request) {
      const { access } = request.caller;
      const { q, lockedOut, groupId, named, ...fields } = request.query.filter;
      const lockouts = await allLockouts(request.api, access);
      const lockedIds = lockedOut ? [...lockouts.keys()] : null;
      const memberIds = groupId ? [...(access.groups.get(groupId)?.members.keys() ?? [])] : null;
      const where = [
        NOT_DELETED,
        ...matching(fields),
        ...among('id', lockedIds),
        ...among('id', memberIds),
        ...searching(q),
      ];
      if (named) where.push(namedAnyOf(named));
      const { items, total } = await request.api.models.page(users, {
        where,
        ...request.query.page,
      });
      return listAnswer(request, 'users', {
        items: items.map((each) => ({
          ...presentUser(each, each.lastLogin),
          lockedUntil: lockouts.get(each.id) ?? null,
          groups: groupNamesOf(access, each.id),
        })),
        total,
      });
    },
  }),

  route('GET /api/admin/user-stats', {
    summary: 'Count users',
    allow,
    answer: userStats,
    async handle({ api }): Promise<UserStats> {
      const count = (fields = {}): Promise<number> =>
        api.models.count(users, [NOT_DELETED, ...matching(fields)]);
      return {
        total: await count(),
        active: await count({ isActive: true }),
        admins: await count({ role: 'admin' }),
      };
    },
  }),

  route('GET /api/admin/attributes', {
    summary: 'List the names of the attributes that users and groups have',
    allow,
    answer: z.object({ names: z.array(z.string()) }),
    handle({ caller: { access } }) {
      const holders = [...access.accounts.values(), ...access.groups.values()];
      const names = new Set(holders.flatMap(({ attributes }) => Object.keys(attributes)));
      return { names: [...names].sort() };
    },
  }),

  route('POST /api/admin/users', {
    summary: 'Create a user',
    allow,
    body: createUser,
    status: 201,
    answer: managedUser,
    handle: async ({ api, caller, body, cause }) =>
      presentManaged({ api, caller }, await addUser(api, caller, body, cause)),
  }),

  route('GET /api/admin/users/:id', {
    summary: 'Read a user',
    allow,
    answer: managedUser,
    handle: ({ api, caller, id }) =>
      presentManaged({ api, caller }, existingAccount(caller.access, id)),
  }),

  route('PUT /api/admin/users/:id', {
    summary: 'Change a user',
    allow,
    body: updateUser,
    answer: managedUser,
    handle: async ({ api, caller, id, body, cause }) =>
      presentManaged({ api, caller }, await editUser(api, caller, { ...body, userId: id }, cause)),
  }),

  route('DELETE /api/admin/users/:id', {
    summary: 'Delete a user',
    allow,
    query: withReason,
    body: withReason,
    answer: managedUser,
    async handle({ api, caller, id, query, body, cause }) {
      const account = existingAccount(caller.access, id);
      const deleted = await presentManaged({ api, caller }, account);
      await deleteUser(api, caller, { account, ...query, ...body }, cause);
      return deleted;
    },
  }),

  route('POST /api/admin/users/:id/unlock', {
    summary: "Lift a user's lockout",
    allow,
    body: withReason,
    answer: managedUser,
    async handle({ api, caller, id, body: { reason }, cause }) {
      const account = existingAccount(caller.access, id);
      await unlockUser(api, { account, reason }, cause);
      return presentManaged({ api, caller }, account);
    },
  }),

  route('POST /api/admin/users/:id/reset-link', {
    summary: 'Mail a user a link to set their password',
    allow,
    status: 202,
    answer: acknowledgement,
    async handle({ api, caller, id, cause }) {
      const account = existingAccount(caller.access, id);
      await mailResetLink(api, account, cause);
      if (api.mail.kind === 'outbox')
        return { message: keptInOutbox(`the link for ${account.email}`) };
      const promise = linkMailPromise(api.config.limits.resetLinkMinutes);
      return {
        message: `We will mail ${account.email} a link to set the password. ${promise} The log will say if we give up.`,
      };
    },
  }),
];
