import {
  createDestination,
  destination,
  destinationOptions,
  destinationTest,
  destinationType,
  updateDestination,
} from '../../contracts/destinations.ts';
import { notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  addDestination,
  deleteDestination,
  editDestination,
} from '../../core/destinations/commands.ts';
import { loadDestination, loadDestinations } from '../../core/destinations/stored.ts';
import { testDestination } from '../../core/destinations/try-out.ts';
import type { Destination } from '../../domain/destinations.ts';
import { existing } from '../../domain/register.ts';
import { namesGoingTo } from '../../projections/reports.ts';
import { requires } from '../http/guards.ts';
import { listAnswer, listQuery, oneOrMany, pageOf, sortsBy } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';
import { presentDestination } from './present.ts';

const path = '/api/admin/destinations';
const allow = requires('manageDestinations');

const onDestination: Guard<Destination> = {
  who: allow.who,
  async check(asking) {
    await allow.check(asking);
    const found = await loadDestination(asking.api, asking.id);
    if (!found) throw notFound('Destination');
    return found;
  },
};

export const destinationRoutes: Route[] = [
  route(`GET ${path}`, {
    summary: 'List destinations',
    allow,
    query: listQuery({
      filter: { type: oneOrMany(destinationType) },
      sorts: sortsBy('name', 'type', 'createdAt'),
    }),
    answer: listOf('destinations', destination),
    async handle(request) {
      const { api, query } = request;
      const all = existing(await loadDestinations(api))
        .map((each) => ({ ...each, name: each.definition.name, type: each.definition.type }))
        .filter(({ type }) => query.filter.type?.includes(type) ?? true);
      const page = pageOf(all, query, ({ name }) => [name]);
      const items = await Promise.all(page.items.map((each) => presentDestination(api, each)));
      return listAnswer(request, 'destinations', { items, total: page.total });
    },
  }),

  route(`POST ${path}`, {
    summary: 'Create a destination',
    allow,
    body: createDestination,
    status: 201,
    answer: destination,
    handle: async ({ api, body, cause }) =>
      presentDestination(api, await addDestination(api, body, cause)),
  }),

  route(`GET ${path}/options`, {
    summary: 'Read where folder destinations may be',
    allow,
    answer: destinationOptions,
    handle: ({ api }) => ({ exportDir: api.config.exportDir }),
  }),

  route(`GET ${path}/:id`, {
    summary: 'Read a destination',
    allow: onDestination,
    answer: destination,
    handle: ({ api, subject }) => presentDestination(api, subject),
  }),

  route(`PUT ${path}/:id`, {
    summary: 'Change a destination',
    allow: onDestination,
    body: updateDestination,
    answer: destination,
    handle: async ({ api, subject, body, cause }) =>
      presentDestination(api, await editDestination(api, subject, body, cause)),
  }),

  route(`DELETE ${path}/:id`, {
    summary: 'Delete a destination',
    allow: onDestination,
    answer: destination,
    async handle({ api, subject, cause }) {
      // Its URL is erased with it, so it is read first.
      const deleted = await presentDestination(api, subject);
      await deleteDestination(api, subject, await namesGoingTo(api.models, subject.id), cause);
      return deleted;
    },
  }),

  route(`POST ${path}/:id/test`, {
    summary: 'Test a destination',
    allow: onDestination,
    answer: destinationTest,
    handle: ({ api, subject, cause }) => testDestination(api, subject, cause),
  }),
];
