// The routes that read a result, which executions and deliveries share.
import { z } from 'zod';
import { invalid } from '../../contracts/errors.ts';
import { chart } from '../../contracts/layout.ts';
import { MAX_PAGE_BYTES } from '../../contracts/limits.ts';
import { resultPage } from '../../contracts/reports.ts';
import { parse } from '../../contracts/validation.ts';
import { chartView, sectionView } from '../../contracts/views.ts';
import { withOpenLinks } from '../../core/reports/links.ts';
import { recentPartsOf } from '../../core/runs/document.ts';
import { rowPageOf, sectionPageOf } from '../../core/runs/pages.ts';
import { chartOf } from '../../documents/chart-view.ts';
import { LayoutMismatch, openVisible } from '../../documents/columns.ts';
import type { Part } from '../../documents/document.ts';
import { columnTotalsOf } from '../../documents/table.ts';
import type { Api } from '../api.ts';
import { json, range, setContentRange } from '../http/lists.ts';
import { type Guard, type Request, route, type Route } from '../http/route.ts';
import { sectionNumber } from './download.ts';
import { type FinishedRun, prepareToRead, recordHandOut, sectionFile } from './hand-out.ts';

interface RunKind<Subject> {
  /** Of one run, with `:id`. */
  path: string;
  /** As in "an execution". */
  noun: string;
  allow: Guard<Subject>;
  /** Refuses a run that has no result. */
  runOf(api: Api, subject: Subject): Promise<FinishedRun>;
}

const inPath = z.object({ section: sectionNumber });

export function resultRoutes<Subject>({ path, noun, allow, runOf }: RunKind<Subject>): Route[] {
  /** Records that the caller is shown a section, and only then gives it. */
  async function handOut(request: Request<Subject>, number?: number): Promise<Part> {
    const { api, ctx, subject } = request;
    const section = number ?? parse(inPath, ctx.params).section;
    const run = await runOf(api, subject);
    const file = sectionFile(run, section);
    await api.memory.reserve(ctx, 'maxHeldAnswerBytes', Math.min(file.bytes, MAX_PAGE_BYTES));
    await prepareToRead(request, [file]);
    await recordHandOut(request, run, 'rows', file);
    return recentPartsOf(api, run.definition, run.result)[section] as Part;
  }

  return [
    route(`GET ${path}/rows`, {
      summary: `Read a page of ${noun}'s rows`,
      allow,
      query: z.object({ range, section: sectionNumber.default(0) }),
      answer: resultPage,
      async handle(request) {
        const { ctx, query } = request;
        const part = await handOut(request, query.section);
        const page = await rowPageOf(await openVisible(part), query.range, part.rowCount);
        setContentRange(ctx, 'rows', query.range.offset, { items: page.rows, total: page.total });
        return { ...page, totals: await columnTotalsOf(part) };
      },
    }),

    route(`GET ${path}/sections/:section`, {
      summary: `Read a section of ${noun} as it is shown: formatted, with its totals and chart`,
      allow,
      query: z.object({ range }),
      answer: sectionView,
      async handle(request) {
        const view = await sectionPageOf(await handOut(request), request.query.range);
        return withOpenLinks(request.api, request.caller, view);
      },
    }),

    route(`GET ${path}/sections/:section/chart`, {
      summary: `Sum a section of ${noun} for any chart`,
      allow,
      query: z.object({ chart: json(chart) }),
      answer: chartView,
      handle: async (request) =>
        chartOf(await handOut(request), request.query.chart).catch((error: unknown) => {
          if (!(error instanceof LayoutMismatch)) throw error;
          throw invalid({ chart: `There is no chart, because ${error.message}.` });
        }),
    }),
  ];
}
