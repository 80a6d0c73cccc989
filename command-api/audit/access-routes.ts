import { z } from 'zod';
import {
  accessChange,
  type AccessChange,
  accessRow,
  accessVia,
  auditUser,
  otherAudience,
  type OtherAudience,
} from '../../contracts/audit.ts';
import { instant, listOf } from '../../contracts/fields.ts';
import { accessLevel, resourceType } from '../../contracts/grants.ts';
import { role } from '../../contracts/users.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { accessAt } from '../../projections/audit/access/access-at.ts';
import { accountsAt } from '../../projections/audit/access/accounts-at.ts';
import {
  changesBetween,
  pageOfChanges,
  withCauses,
} from '../../projections/audit/access/changes-between.ts';
import { firstPageAt } from '../../projections/audit/access/first-pages.ts';
import { historyFor } from '../../projections/audit/access/history.ts';
import { type Listing, mapped } from '../../projections/audit/access/listing.ts';
import { otherAudiencesIn } from '../../projections/audit/access/recipients.ts';
import { accountRowOf, rowOf } from '../../projections/audit/access/rows.ts';
import { type KeyedWorld, presentWorld, worldAt } from '../../projections/audit/access/world.ts';
import { readingNow } from '../../projections/audit/reading.ts';
import type { Found } from '../../projections/engine/read-models.ts';
import type { Api } from '../api.ts';
import { auditors } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, oneOrMany, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { exportable, exportView, type Sheet, type ViewRequest } from './exports.ts';
import { instantOf, momentInput, periodInput, periodOf } from './moments.ts';
import { inBatches, pageIn, sorted } from './paging.ts';
import { accessSheet, changeSheet, userSheet } from './sheets.ts';

const ids = oneOrMany(filterText);
const asOf = { ...exportable, at: momentInput('at').optional() };
const answersAsOf = { at: instant, timeZone: z.string() };

const holdingFilter = {
  /** These rows are worked out, so none can be looked up. */
  id: z.never({ error: 'This list cannot be filtered by id' }),
  userId: ids,
  resourceType: oneOrMany(resourceType),
  resourceId: ids,
  groupId: ids,
  folderId: ids,
  via: oneOrMany(accessVia),
  accessLevel: oneOrMany(accessLevel),
};

/** Lists and objects have no order. */
const accessSorts = accessRow
  .omit({ paths: true, mailGroups: true, ownRows: true })
  .keyof().options;
const userSorts = auditUser
  .omit({ groups: true, attributes: true, allAttributes: true })
  .keyof().options;

async function worldFor(api: Api, moment: string | undefined): Promise<KeyedWorld> {
  const past = await historyFor(api, await readingNow(api));
  if (moment) return worldAt(past, instantOf(moment, api.config.timeZone));
  return presentWorld(past, isoNow(api.clock));
}

/** What an answer states beside its rows. */
type AsOf = { at: string; otherAudiences?: OtherAudience[] };

function pageAsOf(
  request: ViewRequest,
  stated: AsOf,
  view: string,
  found: Found<unknown>,
): unknown {
  return { ...listAnswer(request, view, found), ...stated, timeZone: request.api.config.timeZone };
}

async function answerAsOf<T>(
  request: ViewRequest,
  stated: AsOf,
  sheet: Sheet<T & { at: string }>,
  listing: Listing<T>,
): Promise<unknown> {
  const { filter, page, format } = request.query;
  if (!format) return pageAsOf(request, stated, sheet.view, pageIn(listing, page));
  const { at } = stated;
  const rows = mapped(listing, (row) => ({ ...row, at })).from(0);
  return exportView(request, { format, asked: { at, ...filter } }, sheet, inBatches(rows));
}

export const accessRoutes: Route[] = [
  route('GET /api/audit/access', {
    summary: 'List who could do what at an instant',
    allow: auditors,
    query: listQuery({
      filter: holdingFilter,
      sorts: sortsBy('via', ...accessSorts),
      more: asOf,
    }),
    answer: listOf('access', accessRow).extend({
      ...answersAsOf,
      otherAudiences: z.array(otherAudience).optional(),
    }),
    download: true,
    async handle(request) {
      const { api, query } = request;
      const { filter, page, format } = query;
      const world = await worldFor(api, query.at);
      const otherAudiences = filter.resourceId && otherAudiencesIn(world, filter.resourceId);
      const stated = { at: world.at, otherAudiences };
      const isPlain = !format && page.sort.field === 'via' && page.sort.direction === 'asc';
      const first = isPlain && firstPageAt(world, filter, page, api.tasks);
      if (first) {
        const found = { items: first.items.map(rowOf), total: first.total };
        return pageAsOf(request, stated, accessSheet.view, found);
      }
      const rows = mapped(await accessAt(world, filter), rowOf);
      return answerAsOf(request, stated, accessSheet, sorted(rows, page.sort, 'via'));
    },
  }),

  route('GET /api/audit/users', {
    summary: 'List the accounts as they were at an instant',
    allow: auditors,
    query: listQuery({
      filter: { userId: ids, groupId: ids, role, isActive: z.boolean(), isAuditor: z.boolean() },
      sorts: { id: 'id', ...sortsBy(...userSorts), userId: 'id' },
      more: asOf,
    }),
    answer: listOf('users', auditUser).extend(answersAsOf),
    download: true,
    async handle(request) {
      const { api, query } = request;
      const { id, userId, ...filter } = query.filter;
      const wanted = id && userId ? id.filter((each) => userId.includes(each)) : (id ?? userId);
      const world = await worldFor(api, query.at);
      const accounts = accountsAt(world, { ...filter, id: wanted?.toSorted() });
      const rows = mapped(accounts, (account) => accountRowOf(world, account));
      return answerAsOf(request, { at: world.at }, userSheet, sorted(rows, query.page.sort, 'id'));
    },
  }),

  route('GET /api/audit/access-changes', {
    summary: 'List the access that was gained, changed and lost',
    allow: auditors,
    query: listQuery({
      filter: { ...holdingFilter, change: oneOrMany(accessChange.shape.change) },
      sorts: { at: 'at', id: 'at' },
      newestFirst: true,
      more: { ...exportable, ...z.object(periodInput).partial().shape },
    }),
    answer: listOf('changes', accessChange),
    download: true,
    async handle(request) {
      const { api, query } = request;
      const { filter, page, format } = query;
      const period = periodOf(query, api.config.timeZone);
      const reading = await readingNow(api);
      const past = await historyFor(api, reading);
      const asked = { ...period, filter, newestFirst: page.sort.direction === 'desc' };
      if (!format) {
        const { items, total } = await pageOfChanges(past, reading, asked, page);
        return listAnswer(request, 'changes', { items: await withCauses(reading, items), total });
      }

      async function* batches(): AsyncGenerator<AccessChange[]> {
        for await (const batch of changesBetween(past, reading, asked)) {
          yield await withCauses(reading, batch);
        }
      }
      return exportView(
        request,
        { format, asked: { ...period, ...filter } },
        changeSheet,
        batches(),
      );
    },
  }),
];
