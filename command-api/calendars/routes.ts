import { z } from 'zod';
import {
  type Calendar as Presented,
  calendar,
  calendarName,
  calendarPreview,
  calendarPreviewRequest,
  createCalendar,
  place,
  updateCalendar,
} from '../../contracts/calendars.ts';
import { notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import { addCalendar, deleteCalendar, editCalendar } from '../../core/calendars/commands.ts';
import { countries, regionsOf } from '../../core/calendars/holidays.ts';
import { loadCalendar, loadCalendars } from '../../core/calendars/load.ts';
import { previewYear } from '../../core/calendars/preview.ts';
import type { Calendar } from '../../domain/calendars.ts';
import { existing } from '../../domain/register.ts';
import type { Found } from '../../projections/engine/read-models.ts';
import { namesFollowing } from '../../projections/reports.ts';
import type { Api } from '../api.ts';
import { requires, signedIn } from '../http/guards.ts';
import { listAnswer, type ListQuery, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';

function present({ id, definition, createdAt, version }: Calendar): Presented {
  const { name, weekend, country, region, holidays } = definition;
  return { id, name, weekend, country, region, holidays, createdAt, version };
}

async function calendarPage(api: Api, query: ListQuery<unknown>): Promise<Found<Presented>> {
  const all = existing(await loadCalendars(api)).map(present);
  return pageOf(all, query, ({ name }) => [name]);
}

const path = '/api/admin/calendars';
const allow = requires('manageCalendars');

const onCalendar: Guard<Calendar> = {
  who: allow.who,
  async check(asking) {
    await allow.check(asking);
    const found = await loadCalendar(asking.api, asking.id);
    if (!found || found.deleted) throw notFound('Calendar');
    return found;
  },
};

export const calendarRoutes: Route[] = [
  route('GET /api/calendars', {
    summary: 'List the names of the calendars that a schedule can follow',
    allow: signedIn,
    query: listQuery({ filter: {}, sorts: sortsBy('name') }),
    answer: listOf('calendars', calendarName),
    async handle(request) {
      const { items, total } = await calendarPage(request.api, request.query);
      const names = items.map(({ id, name }) => ({ id, name }));
      return listAnswer(request, 'calendars', { items: names, total });
    },
  }),

  route(`GET ${path}`, {
    summary: 'List calendars',
    allow,
    query: listQuery({ filter: {}, sorts: sortsBy('name', 'createdAt') }),
    answer: listOf('calendars', calendar),
    handle: async (request) =>
      listAnswer(request, 'calendars', await calendarPage(request.api, request.query)),
  }),

  route(`POST ${path}`, {
    summary: 'Create a calendar',
    allow,
    body: createCalendar,
    status: 201,
    answer: calendar,
    handle: async ({ api, body, cause }) => present(await addCalendar(api, body, cause)),
  }),

  route(`GET ${path}/countries`, {
    summary: 'List the countries whose public holidays are known',
    allow,
    answer: z.object({ countries: z.array(place) }),
    handle: async () => ({ countries: await countries() }),
  }),

  route(`GET ${path}/countries/:id/regions`, {
    summary: "List a country's regions that have public holidays of their own",
    allow,
    answer: z.object({ regions: z.array(place) }),
    async handle({ id }) {
      const country = id.toUpperCase();
      if (!(await countries()).some(({ code }) => code === country)) throw notFound('Country');
      return { regions: await regionsOf(country) };
    },
  }),

  route(`POST ${path}/preview`, {
    summary: 'List the days off that a calendar would have in a year',
    allow,
    body: calendarPreviewRequest,
    answer: calendarPreview,
    ignoresIdempotencyKey: true,
    handle: ({ body: { year, ...draft } }) => previewYear(draft, year),
  }),

  route(`GET ${path}/:id`, {
    summary: 'Read a calendar',
    allow: onCalendar,
    answer: calendar,
    handle: ({ subject }) => present(subject),
  }),

  route(`PUT ${path}/:id`, {
    summary: 'Change a calendar',
    allow: onCalendar,
    body: updateCalendar,
    answer: calendar,
    handle: async ({ api, subject, body, cause }) =>
      present(await editCalendar(api, subject, body, cause)),
  }),

  route(`DELETE ${path}/:id`, {
    summary: 'Delete a calendar',
    allow: onCalendar,
    answer: calendar,
    async handle({ api, subject, cause }) {
      const usedBy = await namesFollowing(api.models, subject.id);
      return present(await deleteCalendar(api, subject, usedBy, cause));
    },
  }),
];
