import { may } from '../../contracts/access.ts';
import { type Delivery, deliveryMessages } from '../../contracts/deliveries.ts';
import { sectionsOf } from '../../contracts/executions.ts';
import { valuesByName } from '../../contracts/parameter-values.ts';
import { pendingOf, splitMessages } from '../../contracts/splits.ts';
import { abilitiesOn, resourceOf } from '../../core/access/resources.ts';
import { readLabels } from '../../core/choices/labels.ts';
import { loadReach, overallOf, type Series } from '../../core/deliveries/reach.ts';
import { mayResend } from '../../core/deliveries/resend-plan.ts';
import { readDetail } from '../../core/runs/results.ts';
import { latestCounts } from '../../core/splits/store.ts';
import { caveatsOf, type DeliveryState, tellsWhoHadRows } from '../../domain/delivery-state.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Api } from '../api.ts';
import type { Asking } from '../http/route.ts';

export const DELIVERIES = '/api/reports/deliveries';

/** The resends in a series that go back to this delivery. */
function resendsOf(delivery: DeliveryState, series: Series): Delivery['resends'] {
  const ids = new Set([delivery.id]);
  const resends: Delivery['resends'] = [];
  for (const each of series) {
    const { id, resendOf, requester, requestedAt, status } = each;
    if (!resendOf || !ids.has(resendOf)) continue;
    ids.add(id);
    resends.push({ id, requestedBy: requester.username, requestedAt, status, ...caveatsOf(each) });
  }
  return resends;
}

/** Whoever is still waiting at the end gets nothing. */
async function countsOf(api: Api, delivery: DeliveryState): Promise<Delivery['counts']> {
  const isSettled = delivery.status !== 'running' && delivery.status !== 'missed';
  const counts = isSettled ? delivery.counts : await latestCounts(api, delivery);
  return counts && delivery.finishedAt
    ? { ...counts, failed: counts.failed + pendingOf(counts) }
    : counts;
}

function destinationsOf(
  { api, caller }: Pick<Asking, 'api' | 'caller'>,
  { destinations, error: ofAll }: DeliveryState,
): Promise<Delivery['destinations']> {
  const seesDetail = may(caller.account, 'manageDestinations');
  return Promise.all(
    destinations.map(async ({ destinationId, name, status, error, detailFileId }) => {
      const errorDetail = seesDetail ? await readDetail(api, detailFileId) : null;
      return {
        destinationId,
        name,
        status,
        error: error ?? (status === 'failed' ? ofAll : null),
        errorDetail,
      };
    }),
  );
}

export async function presentDelivery(
  { api, caller }: Pick<Asking, 'api' | 'caller'>,
  delivery: DeliveryState,
  report: AutoMail,
  series: Series,
): Promise<Delivery> {
  const { id, trigger, finishedAt } = delivery;
  const seesSplit = may(caller.account, 'seeSplitDeliveries');
  // Counts, warnings and reasons all say something about other people's rows.
  const hidesRows = delivery.burst && !seesSplit;
  const hidesRecipients = hidesRows && tellsWhoHadRows(delivery);
  const recipients = hidesRecipients ? [] : delivery.recipients;
  const result = hidesRows ? null : delivery.result;
  const hidesReach = !seesSplit && series.some(tellsWhoHadRows);
  const mayRun = !report.deleted && abilitiesOn(caller, resourceOf(report)).execute;
  const isAllowed = mayRun && mayResend(caller.account, series, report);
  // A missed one has these words as its error.
  const voidWarning =
    delivery.isVoid && delivery.status !== 'missed' ? [deliveryMessages.void] : [];
  const counts = await countsOf(api, delivery);
  const flaws = counts?.flawed ? [splitMessages.flawed(counts.flawed)] : [];
  return {
    id,
    reportId: delivery.reportId,
    reportName: delivery.reportName,
    reportVersion: delivery.reportVersion,
    trigger,
    resendOf: delivery.resendOf,
    requestedBy: delivery.requester.username,
    requestedAt: delivery.requestedAt,
    scheduledFor: delivery.scheduledFor,
    finishedAt,
    retryAt: delivery.retryAt,
    startDate: delivery.startDate,
    endDate: delivery.endDate,
    parameters: valuesByName(delivery.parameters),
    parameterLabels: await readLabels(api, result),
    status: delivery.status,
    ...caveatsOf(delivery),
    rowCount: result?.rowCount ?? null,
    sections: sectionsOf(result, delivery.reportName),
    unmatchedRows: hidesRows ? null : delivery.unmatchedRows,
    fromData: delivery.fromData !== undefined,
    counts,
    overall: overallOf(series),
    isUnchanged: delivery.isUnchanged,
    waitDeadline: delivery.waitDeadline,
    releasedBy: delivery.release?.by ?? null,
    destinations: await destinationsOf({ api, caller }, delivery),
    recipients: recipients.map(({ address, status, error, outbox = false }) => ({
      address,
      status,
      error: hidesRows ? null : error,
      outbox,
    })),
    resends: resendsOf(delivery, series),
    reach: hidesReach || trigger === 'test' ? [] : (await loadReach(api, series, report)).reach,
    warnings: [...voidWarning, ...flaws, ...(result?.warnings ?? [])],
    error: delivery.error,
    errorDetail: hidesRows ? null : await readDetail(api, delivery.detailFileId),
    downloadUrl: result && `${DELIVERIES}/${id}/download?format=csv`,
    excelUrl: result && `${DELIVERIES}/${id}/download?format=xlsx`,
    pdfUrl: result && `${DELIVERIES}/${id}/download?format=pdf`,
    canResend: isAllowed && finishedAt !== null && trigger !== 'test',
    canSendNow: mayRun && report.isActive && delivery.status === 'waiting',
  };
}
