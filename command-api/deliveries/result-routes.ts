import { z } from 'zod';
import { conflict, invalid } from '../../contracts/errors.ts';
import { rowPage } from '../../contracts/reports.ts';
import { fileNameOf } from '../../core/deliveries/requests.ts';
import type { DeliveryOfReport } from '../../core/deliveries/resend-plan.ts';
import { loadVersions } from '../../core/reports/versions.ts';
import type { DeliveryState } from '../../domain/deliveries.ts';
import { addressKey, filterByAddress } from '../../sheets/row-file/by-address.ts';
import {
  exportAnswer,
  formatQuery,
  handOut,
  handOutPage,
  type RunResult,
} from '../http/downloads.ts';
import { range } from '../http/lists.ts';
import { type Request, route, type Route } from '../http/route.ts';
import { onRows } from './guard.ts';
import { DELIVERIES } from './present.ts';

function resultOf({ id, reportId, reportName, result }: DeliveryState): RunResult {
  if (!result) throw conflict('no_result', 'This delivery has no result.');
  const resource = { resourceId: reportId, resourceName: reportName };
  return { resourceType: 'auto_mail', ...resource, source: 'delivery', sourceId: id, result };
}

/** The column by which the delivery was split, if this address had a share of it. */
async function columnFor(
  { api, subject: { delivery } }: Request<DeliveryOfReport>,
  recipient: string,
): Promise<string> {
  const { asked } = await loadVersions(api, delivery);
  const column = asked?.definition.burstColumn;
  if (!column) throw invalid({ recipient: 'This delivery was not split by recipient' });
  if (!delivery.recipients.some(({ address }) => addressKey(address) === addressKey(recipient))) {
    throw invalid({ recipient: `${recipient} is not a recipient of this delivery` });
  }
  return column;
}

export const resultRoutes: Route[] = [
  route(`GET ${DELIVERIES}/:id/download`, {
    summary: "Download a delivery's file, or one recipient's share of it",
    allow: onRows,
    query: formatQuery.extend({ recipient: z.string().min(1).max(254).optional() }),
    download: true,
    async handle(request) {
      const { format, recipient } = request.query;
      const { delivery } = request.subject;
      const column = recipient && (await columnFor(request, recipient));
      const all = await handOut(request, resultOf(delivery), format);
      const rows = column ? filterByAddress(all, column, recipient) : all;
      return exportAnswer(request.ctx, rows, {
        format,
        fileName: fileNameOf(delivery),
        sheetName: delivery.reportName,
      });
    },
  }),

  route(`GET ${DELIVERIES}/:id/rows`, {
    summary: "Read a page of a delivery's rows",
    allow: onRows,
    query: z.object({ range }),
    answer: rowPage,
    handle: (request) => handOutPage(request, resultOf(request.subject.delivery)),
  }),
];
