import {
  type ChoiceList,
  choiceList,
  type ChoicesRequest,
  choicesRequest,
} from '../../contracts/choices.ts';
import { parameterValues } from '../../contracts/parameters.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { listChoices } from '../../core/choices/list.ts';
import type { Report } from '../../domain/reports.ts';
import { untilClientLeaves } from '../http/downloads.ts';
import { onReport } from '../http/guards.ts';
import { json } from '../http/lists.ts';
import { type Request, route, type Route } from '../http/route.ts';

async function answer(request: Request<Report>, asked: ChoicesRequest): Promise<ChoiceList> {
  const { api, ctx, caller, subject: report } = request;
  const of = { report, name: String(ctx.params.name), signal: untilClientLeaves(ctx) };
  const list = await listChoices(api, caller, of, asked);
  // The query may have waited long for its turn.
  await request.authoriseAgain();
  return list;
}

function routesOf(kind: ReportKind, path: string, noun: string): Route[] {
  const common = { allow: onReport(kind, 'execute'), answer: choiceList };
  return [
    route(`GET ${path}/:id/choices/:name`, {
      ...common,
      summary: `List the choices of an ${noun}'s parameter`,
      query: choicesRequest.extend({ parameters: json(parameterValues).default({}) }),
      handle: (request) => answer(request, request.query),
    }),

    route(`POST ${path}/:id/choices/:name`, {
      ...common,
      summary: `List the choices of an ${noun}'s parameter, for values too long for an address`,
      body: choicesRequest,
      ignoresIdempotencyKey: true,
      handle: (request) => answer(request, request.body),
    }),
  ];
}

export const choiceRoutes: Route[] = [
  ...routesOf('instant_report', '/api/reports/instant', 'instant report'),
  ...routesOf('auto_mail', '/api/reports/auto-mail', 'auto-mail report'),
];
