import { invalid, notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  accessLevel,
  grant,
  type Grant,
  grantAccess,
  grantMessages,
  grantStats,
  type GrantStats,
  resourceType,
  withReason,
} from '../../contracts/grants.ts';
import { grantOf } from '../../core/access/grants.ts';
import { grantFor } from '../../core/access/state.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { forgetResource, loadResource } from '../../core/resources.ts';
import { matching, NOT_DELETED } from '../../projections/engine/conditions.ts';
import { countLiveGrants, findGrants } from '../../projections/grant-queries.ts';
import { reports } from '../../projections/reports.ts';
import { users } from '../../projections/users.ts';
import { admins } from '../http/guards.ts';
import { filterText, listAnswer, listQuery } from '../http/lists.ts';
import { type Asking, route, type Route } from '../http/route.ts';
import { presentGrant } from './present.ts';

const allow = admins(grantMessages.denied);

async function readGrant({ api, caller, id }: Asking): Promise<Grant> {
  const held = caller.access.grantsById.get(id);
  if (!held) throw notFound('Grant');
  const resource = await loadResource(api, held.resourceType, held.resourceId);
  return presentGrant(held, caller, resource?.name);
}

export const grantRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/admin/access',
    summary: 'List grants',
    allow,
    query: listQuery({
      filter: { userId: filterText, resourceType, resourceId: filterText, accessLevel },
      sorts: {
        grantedAt: 'grantedAt',
        grantedBy: 'grantedBy',
        accessLevel: 'accessLevel',
        expiresAt: 'expiresAt',
        userId: 'userId',
        resourceType: 'resourceType',
      },
      newestFirst: true,
    }),
    answer: listOf('grants', grant),
    async handle(request) {
      const { api, caller, query } = request;
      const { items, total } = await findGrants(api.models, query.filter, query.page);
      return listAnswer(request, 'grants', {
        items: items.map((each) => presentGrant(each, caller)),
        total,
      });
    },
  }),

  route({
    method: 'GET',
    path: '/api/admin/access-stats',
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

  route({
    method: 'POST',
    path: '/api/admin/access',
    summary: 'Grant access',
    allow,
    body: grantAccess,
    status: 201,
    answer: grant,
    async handle({ api, caller, body, cause }) {
      const resource = await loadResource(api, body.resourceType, body.resourceId);
      const isRepeat = (await api.access.earlierEvents(cause)).length > 0;
      if (!resource || (resource.deleted && !isRepeat))
        throw invalid({ resourceId: grantMessages.unknownResource });
      const terms = { ...body, expiresAt: body.expiresAt ?? null, reason: body.reason || null };
      const {
        state,
        events: [event],
      } = await api.access.execute(
        {
          type: 'GrantAccess',
          ...terms,
          grantId: cause.commandId,
          resourceName: resource.name,
          at: caller.at,
          asAdmin: caller.account.id,
        },
        cause,
      );
      // A deletion that came in between has already revoked what it found.
      if (!isRepeat && (await loadResource(api, resource.type, resource.id))?.deleted) {
        await forgetResource(api, resource, causedBy(cause.actor));
        throw invalid({ resourceId: grantMessages.unknownResource });
      }
      const held =
        event?.type === 'AccessGranted'
          ? grantOf(event)
          : grantFor(state, body.userId, resource.type, resource.id);
      if (!held) throw notFound('Grant');
      return presentGrant(held, { ...caller, access: state }, resource.name);
    },
  }),

  route({
    method: 'GET',
    path: '/api/admin/access/:id',
    summary: 'Read a grant',
    allow,
    answer: grant,
    handle: readGrant,
  }),

  route({
    method: 'DELETE',
    path: '/api/admin/access/:id',
    summary: 'Revoke access',
    allow,
    query: withReason,
    body: withReason,
    answer: grant,
    async handle(request) {
      const { api, caller, id, query, body, cause } = request;
      const revoked = await readGrant(request);
      const { resourceName } = revoked;
      await api.access.execute(
        {
          type: 'RevokeAccess',
          grantId: id,
          resourceName,
          asAdmin: caller.account.id,
          ...query,
          ...body,
        },
        cause,
      );
      return revoked;
    },
  }),
];
