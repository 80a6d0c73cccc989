import { z } from 'zod';
import type { Actor } from '../../contracts/envelope.ts';
import { notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  type HandedOver,
  handedOver,
  handOver,
  leaver,
  reportInCare,
} from '../../contracts/leavers.ts';
import { userMessages } from '../../contracts/users.ts';
import { onlyOnce } from '../../core/journal/only-once.ts';
import { careOf, handOverReports } from '../../core/reports/hand-over.ts';
import { ownDomains } from '../../domain/access.ts';
import { actorOf } from '../../domain/accounts.ts';
import { findLeavers, reportsInCare } from '../../projections/leavers.ts';
import { users } from '../../projections/users.ts';
import { requires } from '../http/guards.ts';
import { listAnswer, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';

const allow = requires('manageUsers', userMessages.denied);

/** A deleted account counts, since its reports outlive it. */
const onAnyUser: Guard<Actor> = {
  who: allow.who,
  async check(asking) {
    await allow.check(asking);
    const { api, caller, id } = asking;
    const account = caller.access.accounts.get(id) ?? (await api.models.get(users, [id]))[0];
    if (!account) throw notFound('User');
    return actorOf(account);
  },
};

export const leaverRoutes: Route[] = [
  route('GET /api/admin/leavers', {
    summary: 'List the people who answer for reports that they may no longer edit',
    allow,
    query: listQuery({ filter: {}, sorts: sortsBy('userName', 'username', 'outsideCount') }),
    answer: listOf('leavers', leaver),
    async handle(request) {
      const all = await findLeavers(request.api.models, request.caller);
      const found = pageOf(all, request.query, ({ userName, username }) => [userName, username]);
      return listAnswer(request, 'leavers', found);
    },
  }),

  route('GET /api/admin/users/:id/reports', {
    summary: 'List the reports that a user owns, and the schedules that they changed',
    allow: onAnyUser,
    query: listQuery({ filter: { canEdit: z.boolean() }, sorts: sortsBy('name') }),
    answer: listOf('reports', reportInCare),
    async handle(request) {
      const { api, caller, id, query } = request;
      const domains = ownDomains(caller.access);
      const all = (await reportsInCare(api.models, id))
        .map((report) => careOf(caller, domains, id, report))
        .filter(({ canEdit }) => canEdit === (query.filter.canEdit ?? canEdit));
      return listAnswer(
        request,
        'reports',
        pageOf(all, query, ({ name }) => [name]),
      );
    },
  }),

  route('POST /api/admin/users/:id/hand-over', {
    summary: "Hand a user's reports over to someone else",
    allow: onAnyUser,
    body: handOver,
    answer: handedOver,
    async handle({ api, caller, subject: from, body, cause }) {
      const reports = await reportsInCare(api.models, from.id);
      const work = (): Promise<HandedOver> =>
        handOverReports(api, caller, { ...body, from, reports }, cause);
      // Without a first answer, the first try was cut off or is still at work, and this does the rest.
      return (await onlyOnce(api, cause, work)) ?? work();
    },
  }),
];
