import { delivery, type Delivery, runRequest, sendNowRequest } from '../../contracts/deliveries.ts';
import { resendPlan, resendRequest } from '../../contracts/resend.ts';
import { endWait, sendNow, sendTest } from '../../core/deliveries/commands.ts';
import { resendDelivery } from '../../core/deliveries/resend.ts';
import { planResend } from '../../core/deliveries/resend-plan.ts';
import type { Sender } from '../../core/deliveries/start.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { checkCounted } from '../../core/rehearsals/audience.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import type { AutoMail } from '../../domain/reports.ts';
import { countUnfinished } from '../../projections/deliveries/deliveries.ts';
import { inResendTurn, loadSeries } from '../../projections/deliveries/series.ts';
import { untilClientLeaves } from '../http/downloads.ts';
import { type Request, route, type Route } from '../http/route.ts';
import { onResendable, onRunnable, runnableReport, testableReport } from './guard.ts';
import { DELIVERIES, presentDelivery } from './present.ts';

/** Has a command start a delivery of the report, and answers with that delivery. */
async function answerStarted(
  request: Request,
  report: AutoMail,
  start: (sender: Sender) => Promise<DeliveryState>,
): Promise<Delivery> {
  const { api, caller, cause } = request;
  const unfinished = await countUnfinished(api.models, report.id);
  const started = await start({ account: caller.account, unfinished, cause });
  return presentDelivery(request, started, report, await loadSeries(api, started));
}

export const sendRoutes: Route[] = [
  route('POST /api/reports/auto-mail/:id/run', {
    summary: 'Send an auto-mail report now',
    allow: runnableReport,
    body: runRequest,
    status: 202,
    answer: delivery,
    handle(request) {
      const { api, subject, body } = request;
      return answerStarted(request, subject, (sender) => sendNow(api, sender, subject, body));
    },
  }),

  route('POST /api/reports/auto-mail/:id/test', {
    summary: 'Send a test of an auto-mail report to the caller',
    allow: testableReport,
    body: runRequest,
    status: 202,
    answer: delivery,
    handle(request) {
      const { api, subject, body } = request;
      return answerStarted(request, subject, (sender) => sendTest(api, sender, subject, body));
    },
  }),

  route(`POST ${DELIVERIES}/:id/send-now`, {
    summary: 'End the wait of a delivery, and send it',
    allow: onRunnable,
    body: sendNowRequest,
    status: 202,
    answer: delivery,
    async handle(request) {
      const { api, ctx, caller, subject, body, cause } = request;
      const asker = {
        account: caller.account,
        signal: untilClientLeaves(ctx),
        cause: causedBy(cause.actor),
      };
      await checkCounted(api, asker, subject, body.confirm);
      const released = await endWait(api, subject, body, cause);
      return presentDelivery(request, released, subject.report, [released]);
    },
  }),

  route(`GET ${DELIVERIES}/:id/resend`, {
    summary: 'Read what a resend of a delivery would do',
    allow: onResendable,
    answer: resendPlan,
    handle: ({ api, caller, subject }) => planResend(api, caller.account, subject),
  }),

  route(`POST ${DELIVERIES}/:id/resend`, {
    summary: 'Resend a delivery',
    allow: onResendable,
    body: resendRequest,
    status: 202,
    answer: delivery,
    handle(request) {
      const { api, subject, body } = request;
      return answerStarted(request, subject.report, (sender) =>
        inResendTurn(api, subject, (series) =>
          resendDelivery(api, sender, { ...subject, series }, body),
        ),
      );
    },
  }),
];
