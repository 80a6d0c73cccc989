import { z } from 'zod';
import { autoMailFields, autoMailReport, autoMailVersion } from '../../contracts/auto-mail.ts';
import { databaseSchema } from '../../contracts/data-sources.ts';
import { listOf } from '../../contracts/fields.ts';
import { filing, folderIdInput } from '../../contracts/folders.ts';
import { withReason } from '../../contracts/grants.ts';
import {
  editInput,
  instantReport,
  instantReportFields,
  instantReportVersion,
  type ReportKind,
} from '../../contracts/reports.ts';
import { DEFAULTED_FIELDS } from '../../contracts/schedule.ts';
import { schemaOf } from '../../core/data-sources/inspect.ts';
import { createReport, deleteReport, editReport } from '../../core/reports/commands.ts';
import { versionsOf } from '../../core/reports/versions.ts';
import { byFavourite, visibleReports } from '../../projections/catalogue/lists.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { sentTo } from '../../projections/reports.ts';
import { onReport, signedIn } from '../http/guards.ts';
import { filterText, listAnswer, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { authors } from './author-routes.ts';
import { presentLoaded, presentReports, presentSaved } from './present.ts';

interface Kind {
  kind: ReportKind;
  path: string;
  noun: string;
  input: z.ZodObject;
  record: z.ZodObject;
  version: z.ZodObject;
}

const reportList = listQuery({
  filter: {
    isActive: z.boolean(),
    recipient: filterText,
    dataSourceId: filterText,
    createdBy: filterText,
    ownerId: filterText,
    folderId: folderIdInput,
    favourite: z.boolean(),
    recentlyRun: z.literal(true),
  },
  sorts: { ...sortsBy('createdAt', 'updatedAt', 'isActive', 'lastRun'), name: 'nameKey' },
});

function routesOf({ kind, path, noun, input, record, version }: Kind): Route[] {
  return [
    route(`GET ${path}`, {
      summary: `List ${noun}s`,
      allow: signedIn,
      query: reportList,
      answer: listOf('reports', record),
      async handle(request) {
        const { api, caller, query } = request;
        const { q, recipient, favourite, recentlyRun, ...fields } = query.filter;
        const where = [...matching(fields), ...(await byFavourite(api, caller, favourite))];
        if (recipient) where.push(sentTo(recipient));
        const { items, total } = await visibleReports(api, caller, kind, {
          ...query.page,
          isSortChosen: query.isSortChosen,
          where,
          q,
          recentlyRun,
        });
        return listAnswer(request, 'reports', {
          items: await presentReports(request, items),
          total,
        });
      },
    }),

    route(`POST ${path}`, {
      summary: `Create an ${noun}`,
      allow: authors,
      body: z.looseObject({}),
      documentedBody: input.extend(filing.shape),
      status: 201,
      answer: record,
      async handle(request) {
        const { api, caller, body, cause } = request;
        return presentSaved(request, await createReport(api, caller, kind, body, cause));
      },
    }),

    route(`GET ${path}/:id`, {
      summary: `Read an ${noun}`,
      allow: onReport(kind, 'read'),
      answer: record,
      handle: (request) => presentLoaded(request, request.subject),
    }),

    route(`PUT ${path}/:id`, {
      summary: `Change an ${noun}`,
      allow: onReport(kind, 'edit'),
      body: editInput,
      documentedBody: input.partial().extend({ ...filing.shape, ...editInput.shape }),
      answer: record,
      async handle(request) {
        const { api, caller, subject, body, cause } = request;
        const { version: expected, reason, ...fields } = body;
        const edit = { fields, version: expected, reason };
        return presentSaved(request, await editReport(api, caller, subject, edit, cause));
      },
    }),

    route(`DELETE ${path}/:id`, {
      summary: `Delete an ${noun}`,
      allow: onReport(kind, 'delete'),
      query: withReason,
      body: withReason,
      answer: record,
      async handle(request) {
        const { api, caller, subject, query, body, cause } = request;
        const deleted = await presentLoaded(request, subject);
        await deleteReport(api, subject, { ...query, ...body, by: caller.account }, cause);
        return 'nextRun' in deleted ? { ...deleted, nextRun: null } : deleted;
      },
    }),

    route(`GET ${path}/:id/versions`, {
      summary: `List the versions of an ${noun}`,
      allow: onReport(kind, 'read'),
      query: listQuery({
        filter: {},
        sorts: { version: 'version', changedAt: 'changedAt' },
        newestFirst: true,
      }),
      answer: listOf('versions', version),
      async handle(request) {
        const versions = await versionsOf(request.api, request.subject);
        return listAnswer(
          request,
          'versions',
          pageOf(versions, request.query, ({ name, sections }) => [
            name,
            ...sections.flatMap(({ title, query }) => [title, query]),
          ]),
        );
      },
    }),

    route(`GET ${path}/:id/schema`, {
      summary: `List the tables that an ${noun} can read`,
      allow: onReport(kind, 'edit'),
      answer: databaseSchema,
      handle: ({ api, subject }) => schemaOf(api, subject.definition.dataSourceId),
    }),
  ];
}

export const reportRoutes: Route[] = [
  ...routesOf({
    kind: 'instant_report',
    path: '/api/reports/instant',
    noun: 'instant report',
    input: instantReportFields.partial({ query: true }),
    record: instantReport,
    version: instantReportVersion,
  }),
  ...routesOf({
    kind: 'auto_mail',
    path: '/api/reports/auto-mail',
    noun: 'auto-mail report',
    input: autoMailFields.partial({ ...DEFAULTED_FIELDS, query: true }),
    record: autoMailReport,
    version: autoMailVersion,
  }),
];
