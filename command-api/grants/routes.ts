import { z } from 'zod';
import { listOf } from '../../contracts/fields.ts';
import {
  accessLevel,
  grant,
  grantAccess,
  grantMessages,
  grantStats,
  type GrantStats,
  targetType,
  withReason,
} from '../../contracts/grants.ts';
import { findGrant, giveGrant, revokeGrant } from '../../core/grants/commands.ts';
import { matching, NOT_DELETED } from '../../projections/engine/conditions.ts';
import { countLiveGrants, findGrants } from '../../projections/grants.ts';
import { reports } from '../../projections/reports.ts';
import { users } from '../../projections/users.ts';
import { requires } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { presentGrant } from './present.ts';

const allow = requires('manageGrants', grantMessages.denied);

export const grantRoutes: Route[] = [
  route('GET /api/admin/access', {
    summary: 'List grants',
    allow,
    query: listQuery({
      filter: {
        userId: filterText,
        groupId: filterText,
        resourceType: targetType,
        resourceId: filterText,
        accessLevel,
        runOnly: z.boolean(),
      },
      sorts: sortsBy(
        'grantedAt',
        'grantedBy',
        'accessLevel',
        'expiresAt',
        'userId',
        'resourceType',
      ),
      newestFirst: true,
    }),
    answer: listOf('grants', grant),
    async handle(request) {
      const { api, caller, query } = request;
      const { items, total } = await findGrants(api, caller.access, query.filter, query.page);
      return listAnswer(request, 'grants', {
        items: items.map((each) => presentGrant(each, caller)),
        total,
      });
    },
  }),

  route('GET /api/admin/access-stats', {
    summary: 'Count users, live grants and reports',
    allow,
    answer: grantStats,
    handle: async ({ api: { models }, caller }): Promise<GrantStats> => ({
      totalUsers: await models.count(users, [NOT_DELETED]),
      activePermissions: await countLiveGrants(models, caller.at),
      autoMailReports: await models.count(reports, matching({ kind: 'auto_mail', deleted: false })),
      instantReports: await models.count(
        reports,
        matching({ kind: 'instant_report', deleted: false }),
      ),
    }),
  }),

  route('POST /api/admin/access', {
    summary: 'Grant access',
    allow,
    body: grantAccess,
    status: 201,
    answer: grant,
    handle: async ({ api, caller, body, cause }) =>
      presentGrant(await giveGrant(api, caller, body, cause), caller),
  }),

  route('GET /api/admin/access/:id', {
    summary: 'Read a grant',
    allow,
    answer: grant,
    handle: async ({ api, caller, id }) =>
      presentGrant(await findGrant(api, caller.access, id), caller),
  }),

  route('DELETE /api/admin/access/:id', {
    summary: 'Revoke access',
    allow,
    query: withReason,
    body: withReason,
    answer: grant,
    handle: async ({ api, caller, id, query, body, cause }) =>
      presentGrant(await revokeGrant(api, caller, { id, ...query, ...body }, cause), caller),
  }),
];
