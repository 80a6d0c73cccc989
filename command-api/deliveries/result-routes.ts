import { z } from 'zod';
import type { FileFormat } from '../../contracts/auto-mail.ts';
import { conflict, invalid } from '../../contracts/errors.ts';
import type { StoredResult } from '../../contracts/executions.ts';
import { rowPage } from '../../contracts/reports.ts';
import { recordActivity } from '../../core/activity.ts';
import { fileNameOf } from '../../core/deliveries/requests.ts';
import { atVersion } from '../../core/deliveries/versions.ts';
import { reportStream } from '../../core/reports.ts';
import { fileExpired, openResult } from '../../core/runs/results.ts';
import { addressKey, filterByAddress } from '../../sheets/row-file/index.ts';
import { range, setContentRange } from '../http/lists.ts';
import { exportAnswer, formatQuery, rowPageOf } from '../http/results.ts';
import { type Request, route, type Route } from '../http/route.ts';
import { onRows, type Subject } from './guard.ts';
import { DELIVERIES } from './present.ts';

/** Records that the caller is given the delivery's rows, and only then tells where they are. */
async function handOut(
  { api, subject, cause }: Request<Subject>,
  format: FileFormat | 'rows',
): Promise<StoredResult> {
  const { id: sourceId, reportId: resourceId, reportName: resourceName, result } = subject.delivery;
  if (!result) throw conflict('no_result', 'This delivery has no result.');
  if (!(await api.files.stat(result.fileId))) throw fileExpired();
  const resource = { resourceType: 'auto_mail', resourceId, resourceName } as const;
  const data = { ...resource, source: 'delivery', sourceId, format } as const;
  await recordActivity(api, { type: 'FileDownloaded', data }, cause);
  return result;
}

/** The column by which the delivery was split, if this address had a share of it. */
async function columnFor(
  { api, subject: { delivery } }: Request<Subject>,
  recipient: string,
): Promise<string> {
  const stream = reportStream('auto_mail', delivery.reportId);
  const { asked } = await api.journal.load(stream, atVersion(delivery.reportVersion));
  const column = asked?.definition.burstColumn;
  if (!column) throw invalid({ recipient: 'This delivery was not split by recipient' });
  if (!delivery.recipients.some(({ address }) => addressKey(address) === addressKey(recipient))) {
    throw invalid({ recipient: `${recipient} is not a recipient of this delivery` });
  }
  return column;
}

export const resultRoutes: Route[] = [
  route({
    method: 'GET',
    path: `${DELIVERIES}/:id/download`,
    summary: "Download a delivery's file, or one recipient's share of it",
    allow: onRows,
    query: formatQuery.extend({ recipient: z.string().min(1).max(254).optional() }),
    download: true,
    async handle(request) {
      const { format, recipient } = request.query;
      const { delivery } = request.subject;
      const column = recipient && (await columnFor(request, recipient));
      const all = await openResult(request.api, await handOut(request, format));
      const rows = column ? filterByAddress(all, column, recipient) : all;
      return exportAnswer(request.ctx, rows, {
        format,
        fileName: fileNameOf(delivery),
        sheetName: delivery.reportName,
      });
    },
  }),

  route({
    method: 'GET',
    path: `${DELIVERIES}/:id/rows`,
    summary: "Read a page of a delivery's rows",
    allow: onRows,
    query: z.object({ range }),
    answer: rowPage,
    async handle(request) {
      const result = await handOut(request, 'rows');
      const window = request.query.range;
      const page = await rowPageOf(await openResult(request.api, result), window, result.rowCount);
      setContentRange(request.ctx, 'rows', window.offset, { items: page.rows, total: page.total });
      return page;
    },
  }),
];
