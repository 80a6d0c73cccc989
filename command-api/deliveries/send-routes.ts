import { delivery, runRequest } from '../../contracts/deliveries.ts';
import { resendPlan, resendRequest } from '../../contracts/resend.ts';
import {
  DEFAULTED_FIELDS,
  nextSlots,
  schedulePreview,
  schedulePreviewRequest,
} from '../../contracts/schedule.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { comingSlots } from '../../core/deliveries/coming-slots.ts';
import { requestFor } from '../../core/deliveries/requests.ts';
import { checkRecipients } from '../../core/mail-rules.ts';
import { authoriseReport, signedIn } from '../http/guards.ts';
import { route, type Route } from '../http/route.ts';
import { onResendable, runnableReport } from './guard.ts';
import { DELIVERIES } from './present.ts';
import { planResend } from './resend-plan.ts';
import { resendCommand } from './resend.ts';
import { checkActive, checkAsShown, slotNow, startDelivery } from './start.ts';

export const sendRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/reports/auto-mail/:id/run',
    summary: 'Send an auto-mail report now',
    allow: runnableReport,
    body: runRequest,
    status: 202,
    answer: delivery,
    handle({ subject: report, body, ...asked }) {
      return startDelivery(asked, report, (deliveryId) => {
        checkActive(report);
        checkAsShown(report, body.version);
        const origin = { deliveryId, trigger: 'manual' } as const;
        const request = requestFor(
          report,
          origin,
          slotNow(asked.api.clock, report, body),
          body.parameters,
        );
        return { type: 'Request', request };
      });
    },
  }),

  route({
    method: 'POST',
    path: '/api/reports/auto-mail/:id/test',
    summary: 'Send a test of an auto-mail report to the caller',
    allow: runnableReport,
    body: runRequest,
    status: 202,
    answer: delivery,
    handle({ subject: report, body, ...asked }) {
      return startDelivery(asked, report, (deliveryId) => {
        checkAsShown(report, body.version);
        const recipients = [asked.caller.account.email];
        checkRecipients(asked.api.config, { recipients });
        const origin = { deliveryId, trigger: 'test' } as const;
        const request = requestFor(
          report,
          origin,
          slotNow(asked.api.clock, report, body),
          body.parameters,
        );
        return { type: 'Request', request: { ...request, recipients } };
      });
    },
  }),

  route({
    method: 'GET',
    path: `${DELIVERIES}/:id/resend`,
    summary: 'Read what a resend of a delivery would do',
    allow: onResendable,
    answer: resendPlan,
    handle: (request) => planResend(request, request.subject),
  }),

  route({
    method: 'POST',
    path: `${DELIVERIES}/:id/resend`,
    summary: 'Resend a delivery',
    allow: onResendable,
    body: resendRequest,
    status: 202,
    answer: delivery,
    handle({ subject, body, ...asked }) {
      return startDelivery(asked, subject.report, (deliveryId) =>
        resendCommand(asked, subject, deliveryId, body),
      );
    },
  }),

  route({
    method: 'POST',
    path: '/api/reports/schedule-preview',
    summary: 'List the next runs of a schedule, with their periods',
    allow: signedIn,
    body: schedulePreviewRequest,
    documentedBody: schedulePreviewRequest.out.partial(DEFAULTED_FIELDS),
    ignoresIdempotencyKey: true,
    answer: schedulePreview,
    async handle({
      api,
      caller,
      body: { from = isoNow(api.clock), count, reportId, timeZone, ...fields },
    }) {
      if (reportId === undefined) {
        const schedule = { ...fields, timeZone: timeZone ?? api.config.timeZone };
        return { runs: nextSlots(schedule, from, count), passedOver: [] };
      }
      const report = await authoriseReport({ api, caller, id: reportId }, 'auto_mail', 'read');
      const schedule = { ...fields, timeZone: timeZone ?? report.definition.timeZone };
      return comingSlots(api, report.id, schedule, { from, count });
    },
  }),
];
