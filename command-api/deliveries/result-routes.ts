import { z } from 'zod';
import { conflict, invalid } from '../../contracts/errors.ts';
import { fileNameOf } from '../../core/deliveries/requests.ts';
import type { DeliveryOfReport } from '../../core/deliveries/resend-plan.ts';
import { definitionAt } from '../../core/reports/versions.ts';
import { splitOf } from '../../core/runs/split.ts';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { DeliveryState } from '../../domain/deliveries.ts';
import { addressKey } from '../../sheets/row-file/by-address.ts';
import type { Api } from '../api.ts';
import { route, type Route } from '../http/route.ts';
import { downloadAnswer, downloadQuery } from '../runs/download.ts';
import type { FinishedRun } from '../runs/hand-out.ts';
import { resultRoutes } from '../runs/routes.ts';
import { onRows } from './guard.ts';
import { DELIVERIES } from './present.ts';

async function runOf(
  api: Api,
  { delivery }: DeliveryOfReport,
): Promise<FinishedRun & { definition: AutoMailDefinition }> {
  const { id, reportId, reportName, result, parameters } = delivery;
  if (!result) throw conflict('no_result', 'This delivery has no result.');
  const resource = { resourceId: reportId, resourceName: reportName };
  return {
    about: { resourceType: 'auto_mail', ...resource, source: 'delivery', sourceId: id },
    definition: await definitionAt<AutoMailDefinition>(api, 'auto_mail', delivery),
    period: delivery,
    parameters,
    result,
    usualName: fileNameOf(delivery),
  };
}

/** The column by which the delivery was split, if this address had a share of it. */
function columnFor(
  { recipients }: DeliveryState,
  { burstColumn }: AutoMailDefinition,
  recipient: string,
): string {
  if (!burstColumn) throw invalid({ recipient: 'This delivery was not split by recipient' });
  if (!recipients.some(({ address }) => addressKey(address) === addressKey(recipient))) {
    throw invalid({ recipient: `${recipient} is not a recipient of this delivery` });
  }
  return burstColumn;
}

export const deliveryResultRoutes: Route[] = [
  route(`GET ${DELIVERIES}/:id/download`, {
    summary: "Download a delivery's file, or one recipient's share of it",
    allow: onRows,
    query: downloadQuery.extend({ recipient: z.string().min(1).max(254).optional() }),
    download: true,
    async handle(request) {
      const { api, subject, query } = request;
      const { recipient } = query;
      const run = await runOf(api, subject);
      if (!recipient) return downloadAnswer(request, run);
      const column = columnFor(subject.delivery, run.definition, recipient);
      return downloadAnswer(request, run, {
        owner: addressKey(recipient),
        of: async (parts) => (await splitOf(parts, column, [recipient])).partsFor(recipient),
      });
    },
  }),

  ...resultRoutes({ path: `${DELIVERIES}/:id`, noun: 'a delivery', allow: onRows, runOf }),
];
