import { z } from 'zod';
import { notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  grant,
  grantMessages,
  personWithAccess,
  shareAccess,
  type Target,
  target,
} from '../../contracts/grants.ts';
import { fullName } from '../../contracts/users.ts';
import { type LoadedTarget, loadTarget } from '../../core/access/resources.ts';
import {
  grantsCovering,
  liveGrantsCovering,
  peopleHolding,
  withAccess,
} from '../../core/access/sharing.ts';
import { share } from '../../core/grants/commands.ts';
import type { HeldGrant } from '../../domain/access.ts';
import type { Account } from '../../domain/accounts.ts';
import type { Found } from '../../projections/engine/read-models.ts';
import { pageOfMostPeople } from '../../projections/people-reached.ts';
import { requires } from '../http/guards.ts';
import { listAnswer, type ListQuery, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { type Asking, route, type Route } from '../http/route.ts';
import { presentGrant } from './present.ts';

const path = '/api/admin/shares';
const allow = requires('manageGrants', grantMessages.denied);

async function existing({ api, caller }: Asking, asked: Target): Promise<LoadedTarget> {
  const found = await loadTarget(api, caller.access, asked);
  if (!found || found.deleted) throw notFound('Resource');
  return found;
}

async function pageOfPeople(
  { api, caller: { access } }: Asking,
  grants: HeldGrant[],
  query: ListQuery<unknown>,
): Promise<Found<Account>> {
  const { filter, page } = query;
  const isPlain =
    !filter.q && !filter.id && page.sort.field === 'userName' && page.sort.direction === 'asc';
  const ofMost = isPlain && (await pageOfMostPeople(api.models, access, grants, page));
  if (ofMost) return ofMost;
  const all = peopleHolding(access, grants).map((each) => ({ ...each, userName: fullName(each) }));
  return pageOf(all, query, ({ userName, username }) => [userName, username]);
}

export const shareRoutes: Route[] = [
  route(`POST ${path}`, {
    summary: 'Grant several users and groups the same access',
    allow,
    body: shareAccess,
    status: 201,
    answer: z.object({ grants: z.array(grant) }),
    async handle({ api, caller, body, cause }) {
      const given = await share(api, caller, body, cause);
      return { grants: given.map((held) => presentGrant(held, caller)) };
    },
  }),

  route(`GET ${path}`, {
    summary: 'List the grants on something, and on the folders above it',
    allow,
    query: listQuery({ filter: {}, sorts: sortsBy('holderName', 'grantedAt'), more: target.shape }),
    answer: listOf('grants', grant),
    async handle(request) {
      const { caller, query } = request;
      const { name } = await existing(request, query);
      const all = grantsCovering(caller.access, query).map((held) => {
        const shown = presentGrant({ ...held, resourceName: name }, caller);
        return { ...shown, holderName: shown.groupName ?? shown.userName ?? '' };
      });
      const { items, total } = pageOf(all, query, ({ holderName }) => [holderName]);
      const grants = items.map(({ holderName: _name, ...shown }) => shown);
      return listAnswer(request, 'grants', { items: grants, total });
    },
  }),

  route(`GET ${path}/people`, {
    summary: 'List the people whom grants give access to something, and through what',
    allow,
    query: listQuery({ filter: {}, sorts: sortsBy('userName', 'username'), more: target.shape }),
    answer: listOf('people', personWithAccess),
    async handle(request) {
      const { caller, query } = request;
      const loaded = await existing(request, query);
      const { items, total } = await pageOfPeople(
        request,
        liveGrantsCovering(caller, query),
        query,
      );
      const people = items.map((account) => withAccess(caller, account, query, loaded));
      return listAnswer(request, 'people', { items: people, total });
    },
  }),
];
