import { type AdminActivity, adminActivity } from '../../contracts/administration.ts';
import { listOf } from '../../contracts/fields.ts';
import { feed, type FeedRecord, personBehind } from '../../projections/audit/feed.ts';
import { inTrueOrder } from '../../projections/clock.ts';
import { matching, searching } from '../../projections/engine/conditions.ts';
import type { Api } from '../api.ts';
import { listAnswer, listQuery, oneOrMany } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { allow } from './guard.ts';

const { type, status } = adminActivity.shape;

async function present(api: Api, record: FeedRecord): Promise<AdminActivity> {
  return {
    id: record.eventId,
    type: type.parse(record.activity),
    user: await personBehind(api, record),
    description: record.summary,
    timestamp: record.at,
    status: record.status,
  };
}

export const recentActivityRoute: Route = route({
  method: 'GET',
  path: '/api/admin/recent-activity',
  summary: 'List sign-ins, runs, deliveries, uploads and new accounts',
  allow,
  query: listQuery({
    filter: { type: oneOrMany(type), status },
    sorts: { timestamp: 'at', id: 'at' },
    newestFirst: true,
  }),
  answer: listOf('activities', adminActivity),
  async handle(request) {
    const { api, query } = request;
    const { q, id: eventId, type: types, ...fields } = query.filter;
    const others = [...matching({ eventId, ...fields }), ...searching(q)];
    const ofTypes = matching({ activity: types ?? type.options });
    // Asked this way, the store walks back through time and stops, rather than sorting them all.
    const ofAnyType = [{ op: 'ne', field: 'activity', value: null } as const];
    const page = await inTrueOrder(api, query.page, { time: 'at', position: 'id' });
    const [records, total] = await Promise.all([
      api.models.find(feed, {
        where: [...(types ? ofTypes : ofAnyType), ...others],
        ...page,
      }),
      api.models.count(feed, [...ofTypes, ...others]),
    ]);
    const items = await Promise.all(records.map((record) => present(api, record)));
    return listAnswer(request, 'activities', { items, total });
  },
});
