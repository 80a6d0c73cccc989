import { may } from '../../contracts/access.ts';
import { deliveryMessages } from '../../contracts/deliveries.ts';
import { conflict, forbidden, notFound } from '../../contracts/errors.ts';
import { isId } from '../../contracts/fields.ts';
import { resendMessages } from '../../contracts/resend.ts';
import { isFromData } from '../../contracts/splits.ts';
import { authoriseReport, Denied } from '../../core/access/authorise.ts';
import { resourceOf } from '../../core/access/resources.ts';
import { loadDelivery } from '../../core/deliveries/requests.ts';
import { mayResend } from '../../core/deliveries/resend-plan.ts';
import type { DeliveryOfReport, ResendSubject } from '../../core/deliveries/resend-rows.ts';
import { type AutoMail, isAutoMail } from '../../domain/reports.ts';
import { loadSeries } from '../../projections/deliveries/series.ts';
import { onReport } from '../http/guards.ts';
import type { Asking, Guard } from '../http/route.ts';

export const runnableReport: Guard<AutoMail> = {
  who: 'Whoever may execute the report',
  async check(asking) {
    const report = await onReport('auto_mail', 'execute').check(asking);
    if (!isAutoMail(report)) throw notFound('Report');
    return report;
  },
};

async function authorise(asking: Asking, action: 'read' | 'execute'): Promise<DeliveryOfReport> {
  const { api, caller, id } = asking;
  const what = 'Delivery';
  const delivery = isId(id) ? await loadDelivery(api, id) : null;
  if (!delivery) throw notFound(what);
  const ofReport = { kind: 'auto_mail', id: delivery.reportId } as const;
  const report = await authoriseReport(api, caller, ofReport, action, { what, evenDeleted: true });
  if (!isAutoMail(report)) throw notFound(what);
  return { delivery, report };
}

export const onDelivery: Guard<DeliveryOfReport> = {
  who: 'Whoever may read the report',
  check: (asking) => authorise(asking, 'read'),
};

export const testableReport: Guard<AutoMail> = {
  who: 'Whoever may execute the report; only admins if its recipients come from the data',
  async check(asking) {
    const report = await runnableReport.check(asking);
    if (!isFromData(report.definition) || may(asking.caller.account, 'seeSplitDeliveries'))
      return report;
    throw new Denied(forbidden(deliveryMessages.testIsForAdmins), resourceOf(report));
  },
};

export const onRunnable: Guard<DeliveryOfReport> = {
  who: 'Whoever may execute the report',
  async check(asking) {
    const subject = await authorise(asking, 'execute');
    if (subject.report.deleted) throw conflict('report_deleted', deliveryMessages.reportDeleted);
    return subject;
  },
};

export const onRecipients: Guard<DeliveryOfReport> = {
  who: 'Whoever may read the report; only admins if the recipients come from the data',
  async check(asking) {
    const subject = await authorise(asking, 'read');
    if (!subject.delivery.fromData || may(asking.caller.account, 'seeSplitDeliveries'))
      return subject;
    throw new Denied(
      forbidden(deliveryMessages.recipientsAreForAdmins),
      resourceOf(subject.report),
    );
  },
};

export const onResendable: Guard<ResendSubject> = {
  who: 'Whoever may execute the report; only admins if the mail goes only to those who have rows',
  async check(asking) {
    const { delivery, report } = await authorise(asking, 'execute');
    // Who lacks the mail cannot be told without every resend so far.
    if (isFromData(report.definition)) await asking.api.models.current();
    const series = await loadSeries(asking.api, delivery);
    if (!mayResend(asking.caller.account, series, report)) {
      throw new Denied(forbidden(resendMessages.forAdmins), resourceOf(report));
    }
    return { delivery, report, series };
  },
};

export const onRows: Guard<DeliveryOfReport> = {
  who: 'Whoever may read the report; only admins if the delivery is split by recipient',
  async check(asking) {
    const subject = await authorise(asking, 'read');
    if (subject.delivery.burst && !may(asking.caller.account, 'seeSplitDeliveries')) {
      throw new Denied(forbidden(deliveryMessages.burstIsForAdmins), resourceOf(subject.report));
    }
    return subject;
  },
};
