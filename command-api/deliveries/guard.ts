import { deliveryMessages } from '../../contracts/deliveries.ts';
import { forbidden, notFound } from '../../contracts/errors.ts';
import { deliveryDecider, deliveryStream } from '../../core/deliveries/decider.ts';
import { type DeliveryState, tellsWhoHadRows } from '../../core/deliveries/state.ts';
import { type AutoMail, isAutoMail } from '../../core/reports.ts';
import { isId, resourceOf } from '../../core/resources.ts';
import { authoriseReport, Denied, isAdmin } from '../http/guards.ts';
import type { Asking, Guard } from '../http/route.ts';

export interface Subject {
  delivery: DeliveryState;
  report: AutoMail;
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

export const onResendable: Guard<Subject> = {
  who: 'Whoever may execute the report; only admins if the delivery went only to those who had rows',
  async check(asking) {
    const subject = await authorise(asking, 'execute');
    // The outcome of a resend to one address would tell whether it had rows.
    if (tellsWhoHadRows(subject.delivery) && !isAdmin(asking.caller)) {
      throw new Denied(forbidden(deliveryMessages.resendIsForAdmins), resourceOf(subject.report));
    }
    return subject;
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
