import type { Delivery } from '../../contracts/deliveries.ts';
import { valuesByName } from '../../contracts/parameters.ts';
import { caveatsOf, type DeliveryState, tellsWhoHadRows } from '../../core/deliveries/state.ts';
import type { Report } from '../../core/reports.ts';
import { abilitiesOn, resourceOf } from '../../core/resources.ts';
import { readDetail } from '../../core/runs/results.ts';
import { isAdmin } from '../http/guards.ts';
import type { Asking } from '../http/route.ts';

export const DELIVERIES = '/api/reports/deliveries';

export async function presentDelivery(
  { api, caller }: Pick<Asking, 'api' | 'caller'>,
  delivery: DeliveryState,
  report: Report | undefined,
): Promise<Delivery> {
  const { id, trigger, finishedAt } = delivery;
  // Counts, warnings and reasons all say something about other people's rows.
  const veiled = delivery.burst && !isAdmin(caller);
  const hidesRecipients = veiled && tellsWhoHadRows(delivery);
  const recipients = hidesRecipients ? [] : delivery.recipients;
  const result = veiled ? null : delivery.result;
  const mayRun = !!report && !report.deleted && abilitiesOn(caller, resourceOf(report)).execute;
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
    status: delivery.status,
    ...caveatsOf(delivery),
    rowCount: result?.rowCount ?? null,
    unmatchedRows: veiled ? null : delivery.unmatchedRows,
    recipients: recipients.map(({ address, status, error, outbox = false }) => ({
      address,
      status,
      error: veiled ? null : error,
      outbox,
    })),
    warnings: result?.warnings ?? [],
    error: delivery.error,
    errorDetail: veiled ? null : await readDetail(api, delivery.detailFileId),
    downloadUrl: result && `${DELIVERIES}/${id}/download?format=csv`,
    excelUrl: result && `${DELIVERIES}/${id}/download?format=xlsx`,
    canResend: mayRun && finishedAt !== null && trigger !== 'test' && !hidesRecipients,
  };
}
