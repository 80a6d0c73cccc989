import { may } from '../../contracts/access.ts';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import { forbidden, notFound, Refusal } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  audience,
  rehearsal,
  rehearsalMessages,
  rehearsalRequest,
  rehearsedContent,
  rehearsedMail,
} from '../../contracts/rehearsals.ts';
import { isSplit } from '../../contracts/reports.ts';
import { Denied } from '../../core/access/authorise.ts';
import { resourceOf } from '../../core/access/resources.ts';
import { countAudience, countOwed } from '../../core/rehearsals/audience.ts';
import { type KeptRehearsal, listMails, openMail } from '../../core/rehearsals/mails.ts';
import { loadRehearsal, rehearse } from '../../core/rehearsals/rehearse.ts';
import type { Rehearser } from '../../core/rehearsals/run.ts';
import { definitionAt } from '../../core/reports/versions.ts';
import { ownParts } from '../../core/splits/rows.ts';
import { readersOf, type Share } from '../../core/splits/shares.ts';
import type { AutoMail } from '../../domain/reports.ts';
import { deliveryFor } from '../../projections/deliveries/deliveries.ts';
import { onResendable, runnableReport } from '../deliveries/guard.ts';
import { namesOfRun } from '../deliveries/result-routes.ts';
import { unmatchedRoutes } from '../deliveries/unmatched.ts';
import { untilClientLeaves } from '../http/downloads.ts';
import { listAnswer, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { type Guard, type Request, route, type Route } from '../http/route.ts';
import { downloadAnswer, downloadQuery } from '../runs/download.ts';

const MAILS = '/api/reports/rehearsals/:id/mails';

const rehearsable: Guard<AutoMail> = {
  who: 'Whoever may execute the report; only admins if it is split by recipient',
  async check(asking) {
    const report = await runnableReport.check(asking);
    if (!isSplit(report.definition) || may(asking.caller.account, 'seeSplitDeliveries'))
      return report;
    throw new Denied(forbidden(rehearsalMessages.forAdmins), resourceOf(report));
  },
};

const ownRehearsal: Guard<KeptRehearsal> = {
  who: 'Whoever made the rehearsal, while they may still make it',
  async check(asking) {
    const { api, caller, id } = asking;
    const kept = await loadRehearsal(api, id);
    if (kept?.userId !== caller.account.id)
      throw new Refusal(404, 'not_found', rehearsalMessages.expired);
    const report = await rehearsable.check({ ...asking, id: kept.request.reportId });
    if (!kept.request.burst || may(caller.account, 'seeSplitDeliveries')) return kept;
    throw new Denied(forbidden(rehearsalMessages.forAdmins), resourceOf(report));
  },
};

function rehearserOf({ caller, ctx, cause }: Request): Rehearser {
  return { account: caller.account, signal: untilClientLeaves(ctx), cause };
}

function mailIn({ ctx, subject }: Request<KeptRehearsal>): { id: number; share: Share } {
  const id = /^\d{1,9}$/.test(ctx.params.mail) ? Number(ctx.params.mail) : -1;
  const share = subject.split.shares[id];
  if (!share) throw notFound('Mail');
  return { id, share };
}

export const rehearsalRoutes: Route[] = [
  route('POST /api/reports/auto-mail/:id/audience', {
    summary: 'Count those who would get an auto-mail report now',
    allow: runnableReport,
    body: rehearsalRequest,
    ignoresIdempotencyKey: true,
    answer: audience,
    async handle(request) {
      const { api, subject, body } = request;
      const count = await countAudience(api, rehearserOf(request), subject, body);
      return { ...count, repeats: await deliveryFor(api.models, subject.id, count) };
    },
  }),

  route('POST /api/reports/deliveries/:id/audience', {
    summary: "Count those in today's data who lack a delivery's mail",
    allow: onResendable,
    ignoresIdempotencyKey: true,
    answer: audience,
    async handle(request) {
      return {
        ...(await countOwed(request.api, rehearserOf(request), request.subject)),
        repeats: null,
      };
    },
  }),

  route('POST /api/reports/auto-mail/:id/rehearse', {
    summary: 'Show who would get what of an auto-mail report, and send nothing',
    allow: rehearsable,
    body: rehearsalRequest,
    ignoresIdempotencyKey: true,
    answer: rehearsal,
    async handle(request) {
      const shown = await rehearse(
        request.api,
        rehearserOf(request),
        request.subject,
        request.body,
      );
      // The query may have taken minutes.
      await request.authoriseAgain();
      return shown;
    },
  }),

  ...unmatchedRoutes({
    path: '/api/reports/rehearsals/:id',
    noun: 'a rehearsal',
    allow: ownRehearsal,
    load: async (_api, { id, request, split }) => ({
      ...namesOfRun(request, 'rehearsal', id),
      unmatched: split.unmatched,
    }),
  }),

  route(`GET ${MAILS}`, {
    summary: "List a rehearsal's mails",
    allow: ownRehearsal,
    query: listQuery({ filter: {}, sorts: sortsBy('id', 'key', 'rowCount') }),
    answer: listOf('mails', rehearsedMail),
    async handle(request) {
      const { api, subject, query } = request;
      const all = subject.split.shares.map((share, at) => ({
        ...share,
        id: String(at),
        rowCount: share.rows[0],
      }));
      const { items, total } = pageOf(all, query, (share) => [share.key, ...readersOf(share)]);
      const mails = await listMails(
        api,
        subject,
        items.map(({ id }) => Number(id)),
      );
      return listAnswer(request, 'mails', { items: mails, total });
    },
  }),

  route(`GET ${MAILS}/:mail`, {
    summary: 'Read one mail of a rehearsal',
    allow: ownRehearsal,
    answer: rehearsedContent,
    handle: (request) => openMail(request.api, request.subject, mailIn(request).id),
  }),

  route(`GET ${MAILS}/:mail/download`, {
    summary: 'Download a file of one mail of a rehearsal',
    allow: ownRehearsal,
    query: downloadQuery,
    download: true,
    async handle(request) {
      const { id: sourceId, request: asked, result } = request.subject;
      const { share } = mailIn(request);
      const definition = await definitionAt<AutoMailDefinition>(request.api, 'auto_mail', asked);
      const run = {
        ...namesOfRun(asked, 'rehearsal', sourceId),
        definition,
        period: asked,
        parameters: asked.parameters,
        result,
      };
      if (!asked.burst) return downloadAnswer(request, run);
      return downloadAnswer(request, run, {
        owner: share.key,
        of: (parts) => ownParts(parts, definition, share),
      });
    },
  }),
];
