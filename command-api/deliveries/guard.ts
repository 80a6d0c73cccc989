import { deliveryMessages } from '../../contracts/deliveries.ts';
import { forbidden, notFound } from '../../contracts/errors.ts';
import { resendMessages } from '../../contracts/resend.ts';
import { deliveryDecider, deliveryStream } from '../../core/deliveries/decider.ts';
import type { Series } from '../../core/deliveries/reach.ts';
import { type DeliveryState, tellsWhoHadRows } from '../../core/deliveries/state.ts';
import { type AutoMail, isAutoMail } from '../../core/reports.ts';
import { isId, resourceOf } from '../../core/resources.ts';
import { authoriseReport, Denied, isAdmin } from '../http/guards.ts';
import type { Asking, Guard } from '../http/route.ts';
import { loadSeries } from './series.ts';

export interface Subject {
  delivery: DeliveryState;
  report: AutoMail;
}

export interface ResendSubject extends Subject {
  series: Series;
}

export const runnableReport: Guard<AutoMail> = {
  who: 'Whoever may execute the report',
  async check(asking) {
    const report = await authoriseReport(asking, 'auto_mail', 'execute');
    if (!isAutoMail(report)) throw notFound('Report');
    return report;
  },
};

async function authorise(asking: Asking, action: 'read' | 'execute'): Promise<Subject> {
  const { api, id } = asking;
  const what = 'Delivery';
  const delivery = isId(id) ? await api.journal.load(deliveryStream(id), deliveryDecider) : null;
  if (!delivery) throw notFound(what);
  const ofReport = { ...asking, id: delivery.reportId };
  const report = await authoriseReport(ofReport, 'auto_mail', action, { what, evenDeleted: true });
  if (!isAutoMail(report)) throw notFound(what);
  return { delivery, report };
}

export const onDelivery: Guard<Subject> = {
  who: 'Whoever may read the report',
  check: (asking) => authorise(asking, 'read'),
};

/**
 * Whether a resend could tell who has rows: by its outcome for one address, or by whom it goes to
 * unless others are chosen.
 */
export function resendTellsWhoHasRows(series: Series, { definition }: AutoMail): boolean {
  const skipsSomeToday = definition.burstColumn !== null && definition.skipWhenEmpty;
  return skipsSomeToday || series.some(tellsWhoHadRows);
}

export const onResendable: Guard<ResendSubject> = {
  who: 'Whoever may execute the report; only admins if the mail goes only to those who have rows',
  async check(asking) {
    const { delivery, report } = await authorise(asking, 'execute');
    const series = await loadSeries(asking.api, delivery);
    if (resendTellsWhoHasRows(series, report) && !isAdmin(asking.caller)) {
      throw new Denied(forbidden(resendMessages.forAdmins), resourceOf(report));
    }
    return { delivery, report, series };
  },
};

export const onRows: Guard<Subject> = {
  who: 'Whoever may read the report; only admins if the delivery is split by recipient',
  async check(asking) {
    const subject = await authorise(asking, 'read');
    if (subject.delivery.burst && !isAdmin(asking.caller)) {
      throw new Denied(forbidden(deliveryMessages.burstIsForAdmins), resourceOf(subject.report));
    }
    return subject;
  },
};
