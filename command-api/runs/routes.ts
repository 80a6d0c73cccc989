// The routes that read a result, which executions and deliveries share.
import { z } from 'zod';
import { invalid } from '../../contracts/errors.ts';
import { chart } from '../../contracts/layout.ts';
import { MAX_PAGE_BYTES } from '../../contracts/limits.ts';
import { resultPage } from '../../contracts/reports.ts';
import { parse } from '../../contracts/validation.ts';
import { chartView, sectionView } from '../../contracts/views.ts';
import {
  arrangerFor,
  type Reading,
  resultPageOf,
  rowsToPage,
  sectionToPage,
} from '../../core/grid/sections.ts';
import { withOpenLinks } from '../../core/reports/links.ts';
import { recentPartsOf } from '../../core/runs/document.ts';
import { sectionPageOf } from '../../core/runs/pages.ts';
import { chartOf } from '../../documents/chart-view.ts';
import { LayoutMismatch } from '../../documents/columns.ts';
import type { Part } from '../../documents/document.ts';
import { rowsShown } from '../../documents/grid/parts.ts';
import { isFiltered } from '../../documents/grid/plan.ts';
import type { Api } from '../api.ts';
import { json, range, setContentRange } from '../http/lists.ts';
import { type Guard, type Request, route, type Route } from '../http/route.ts';
import { sectionNumber } from './download.ts';
import { arrangeFor, gridQuery } from './grid.ts';
import {
  checkNotExpired,
  type FinishedRun,
  prepareToRead,
  recordPage,
  sectionFile,
} from './hand-out.ts';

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
  /** Arranges a section's rows, records that the caller is shown them, and only then gives them. */
  async function handOut<T>(
    request: Request<Subject>,
    arrange: (reading: Reading) => Promise<T>,
    section = parse(inPath, request.ctx.params).section,
  ): Promise<{ whole: Part; arranged: T }> {
    const { api, ctx, subject } = request;
    const run = await runOf(api, subject);
    const file = sectionFile(run, section);
    await checkNotExpired(request, [file]);
    const whole = recentPartsOf(api, run.definition, run.result)[section] as Part;
    const arranged = await arrangeFor(request, { part: whole, file }, arrange);
    await api.memory.reserve(ctx, 'maxHeldAnswerBytes', Math.min(file.bytes, MAX_PAGE_BYTES));
    await prepareToRead(request, [file]);
    await recordPage(request, run, file);
    return { whole, arranged };
  }

  return [
    route(`GET ${path}/rows`, {
      summary: `Read a page of ${noun}'s rows`,
      allow,
      query: z.object({ range, section: sectionNumber.default(0), ...gridQuery }),
      answer: resultPage,
      async handle(request) {
        const { api, ctx, query } = request;
        const { whole, arranged } = await handOut(
          request,
          (reading) => rowsToPage(api, reading, query),
          query.section,
        );
        const page = await resultPageOf(whole, arranged, query.range);
        setContentRange(ctx, 'rows', query.range.offset, { items: page.rows, total: page.total });
        return page;
      },
    }),

    route(`GET ${path}/sections/:section`, {
      summary: `Read a section of ${noun} as it is shown: formatted, with its totals and chart`,
      allow,
      query: z.object({ range, ...gridQuery }),
      answer: sectionView,
      async handle(request) {
        const { api, caller, query } = request;
        const { whole, arranged } = await handOut(request, (reading) =>
          sectionToPage(api, reading, query),
        );
        const view = await sectionPageOf(arranged, query.range);
        return withOpenLinks(api, caller, { ...view, rowCount: whole.rowCount });
      },
    }),

    route(`GET ${path}/sections/:section/chart`, {
      summary: `Sum a section of ${noun} for any chart`,
      allow,
      query: z.object({ chart: json(chart), filter: gridQuery.filter }),
      answer: chartView,
      async handle(request) {
        const { api, query } = request;
        const { arranged } = await handOut(request, async (reading) =>
          isFiltered(query)
            ? rowsShown(reading.part, query, arrangerFor(api, reading))
            : reading.part,
        );
        return chartOf(arranged, query.chart).catch((error: unknown) => {
          if (!(error instanceof LayoutMismatch)) throw error;
          throw invalid({ chart: `There is no chart, because ${error.message}.` });
        });
      },
    }),
  ];
}
