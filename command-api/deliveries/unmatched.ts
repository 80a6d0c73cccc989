// The keys whose rows go to nobody, of a delivery or a rehearsal.
import type { Readable } from 'node:stream';
import { z } from 'zod';
import { listOf } from '../../contracts/fields.ts';
import { encodeRows } from '../../contracts/rows.ts';
import { UNMATCHED_CAUSES, type UnmatchedKey, unmatchedKey } from '../../contracts/splits.ts';
import { recordActivity } from '../../core/activity.ts';
import { CSV_CONTENT_TYPE, toCsv } from '../../sheets/export/index.ts';
import { streamOf } from '../../sheets/row-file/held.ts';
import type { Api } from '../api.ts';
import { fileAnswer } from '../http/downloads.ts';
import { listAnswer, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { type Guard, route, type Route } from '../http/route.ts';
import type { FinishedRun } from '../runs/hand-out.ts';

interface Source<Subject> {
  path: string;
  noun: string;
  allow: Guard<Subject>;
  load(
    api: Api,
    subject: Subject,
  ): Promise<Pick<FinishedRun, 'about' | 'usualName'> & { unmatched: UnmatchedKey[] }>;
}

const COLUMNS = [
  ...['Key', 'Cause', 'Value', 'Other value'].map((name) => ({ name, type: 'text' as const })),
  { name: 'Rows', type: 'integer' as const },
];

function csvOf(unmatched: UnmatchedKey[]): ReturnType<typeof toCsv> {
  const rows = unmatched.map(({ key, cause, values: [one = null, other = null], rowCount }) => [
    key,
    UNMATCHED_CAUSES[cause],
    one,
    other,
    String(rowCount),
  ]);
  return toCsv(streamOf({ columns: COLUMNS, chunks: rows.length > 0 ? [encodeRows(rows)] : [] }));
}

export function unmatchedRoutes<Subject>({ path, noun, allow, load }: Source<Subject>): Route[] {
  return [
    route(`GET ${path}/unmatched`, {
      summary: `List the keys of ${noun} whose rows go to nobody`,
      allow,
      query: listQuery({ filter: {}, sorts: sortsBy('id', 'key', 'cause', 'rowCount') }),
      answer: listOf('unmatched', unmatchedKey.extend({ id: z.string() })),
      async handle(request) {
        const { unmatched } = await load(request.api, request.subject);
        const all = unmatched.map((each, at) => ({ id: String(at), ...each }));
        return listAnswer(
          request,
          'unmatched',
          pageOf(all, request.query, ({ key, values }) => [key, ...values]),
        );
      },
    }),

    route(`GET ${path}/unmatched/download`, {
      summary: `Download those keys of ${noun} as CSV`,
      allow,
      download: true,
      async handle({ api, ctx, subject, cause }): Promise<Buffer | Readable> {
        const { about, usualName, unmatched } = await load(api, subject);
        await recordActivity(
          api,
          { type: 'FileDownloaded', data: { ...about, format: 'csv', filtered: true } },
          cause,
        );
        return fileAnswer(ctx, {
          fileName: `${usualName}_unmatched.csv`,
          contentType: CSV_CONTENT_TYPE,
          content: csvOf(unmatched),
        });
      },
    }),
  ];
}
