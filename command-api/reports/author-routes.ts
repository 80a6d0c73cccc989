import { may } from '../../contracts/access.ts';
import { databaseSchema } from '../../contracts/data-sources.ts';
import { forbidden } from '../../contracts/errors.ts';
import { authoring, type Authoring } from '../../contracts/folders.ts';
import { reportMessages } from '../../contracts/reports.ts';
import { authorGrants, mayCreateReports, mayWriteOn } from '../../core/access/authors.ts';
import { schemaOf } from '../../core/data-sources/inspect.ts';
import { sourceNames } from '../../projections/data-sources.ts';
import { signedIn } from '../http/guards.ts';
import { type Guard, route, type Route } from '../http/route.ts';

/** Where, and on which data source, is in the body, so the command finishes the check. */
export const authors: Guard<void> = {
  who: 'Admins and authors',
  check({ caller }) {
    if (!mayCreateReports(caller)) throw forbidden(reportMessages.notAnAuthor);
  },
};

const onOwnSource: Guard<void> = {
  who: 'Admins, and authors with a grant on the data source',
  check({ caller, id }) {
    if (!mayWriteOn(caller, id)) throw forbidden(reportMessages.notTheirSource);
  },
};

export const authorRoutes: Route[] = [
  route('GET /api/authoring', {
    summary: 'Read in which folders, and on which data sources, the caller may create reports',
    allow: signedIn,
    answer: authoring,
    async handle({ api, caller }): Promise<Authoring> {
      const { folderIds } = may(caller.account, 'createReports')
        ? { folderIds: [...caller.access.folders.keys()] }
        : authorGrants(caller);
      const sources = mayCreateReports(caller) ? await sourceNames(api) : [];
      return { folderIds, dataSources: sources.filter(({ id }) => mayWriteOn(caller, id)) };
    },
  }),

  route('GET /api/authoring/data-sources/:id/schema', {
    summary: 'List the tables that a new report on a data source can read',
    allow: onOwnSource,
    answer: databaseSchema,
    handle: ({ api, id }) => schemaOf(api, id),
  }),
];
