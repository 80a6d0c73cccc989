import { z } from 'zod';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import { conflict, invalid } from '../../contracts/errors.ts';
import { filesOf } from '../../contracts/executions.ts';
import { MAX_KEY_LENGTH } from '../../contracts/limits.ts';
import { isFromData } from '../../contracts/splits.ts';
import { fileNameOf } from '../../core/deliveries/requests.ts';
import type { DeliveryOfReport } from '../../core/deliveries/resend-rows.ts';
import { definitionAt } from '../../core/reports/versions.ts';
import { partsOf } from '../../core/runs/document.ts';
import { addressKey } from '../../core/splits/keys.ts';
import { planSplit } from '../../core/splits/plan.ts';
import { ownParts } from '../../core/splits/rows.ts';
import { type Share, sharesFor } from '../../core/splits/shares.ts';
import { openList } from '../../core/splits/store.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import type { Api } from '../api.ts';
import { route, type Route } from '../http/route.ts';
import { downloadAnswer, downloadQuery } from '../runs/download.ts';
import { checkNotExpired, type FinishedRun } from '../runs/hand-out.ts';
import { resultRoutes } from '../runs/routes.ts';
import { onRows } from './guard.ts';
import { DELIVERIES } from './present.ts';

/** What the audit trail and a file call a delivery, or a rehearsal of one. */
export function namesOfRun(
  asked: Pick<DeliveryState, 'reportId' | 'reportName' | 'startDate' | 'endDate'>,
  source: 'delivery' | 'rehearsal',
  sourceId: string,
): Pick<FinishedRun, 'about' | 'usualName'> {
  const resource = { resourceId: asked.reportId, resourceName: asked.reportName };
  return {
    about: { resourceType: 'auto_mail', ...resource, source, sourceId },
    usualName: fileNameOf(asked),
  };
}

async function runOf(
  api: Api,
  { delivery }: DeliveryOfReport,
): Promise<FinishedRun & { definition: AutoMailDefinition }> {
  const { id, result, parameters } = delivery;
  if (!result) throw conflict('no_result', 'This delivery has no result.');
  return {
    ...namesOfRun(delivery, 'delivery', id),
    definition: await definitionAt<AutoMailDefinition>(api, 'auto_mail', delivery),
    period: delivery,
    parameters,
    result,
  };
}

const shareQuery = z.object({
  /** An address or, if the recipients come from the data, a key. */
  recipient: z.string().min(1).max(MAX_KEY_LENGTH).optional(),
  /** For recipients from the data: a mail's place in their list. */
  mail: z
    .string()
    .regex(/^\d{1,9}$/, 'mail must be a whole number, from 0')
    .transform(Number)
    .optional(),
});
type ShareQuery = z.infer<typeof shareQuery>;

async function shareFromData(
  api: Api,
  { id, split }: DeliveryState,
  { recipient = '', mail }: ShareQuery,
): Promise<Share> {
  const list = split ? (await openList(api, id, split.fileId)).list : { shares: [] };
  if (mail !== undefined) {
    const share = list.shares[mail];
    if (!share) throw invalid({ mail: `This delivery has no mail ${mail}` });
    return share;
  }
  const [share, other] = sharesFor(list, recipient);
  if (!share) throw invalid({ recipient: `${recipient} is not a recipient of this delivery` });
  if (other) throw invalid({ recipient: `${recipient} has several mails. Give the key of one` });
  return share;
}

async function shareOf(
  api: Api,
  delivery: DeliveryState,
  { definition, result }: Awaited<ReturnType<typeof runOf>>,
  query: ShareQuery,
): Promise<Share> {
  if (!definition.burstColumn)
    throw invalid({ recipient: 'This delivery was not split by recipient' });
  if (isFromData(definition)) return shareFromData(api, delivery, query);
  const { recipient } = query;
  if (!recipient) throw invalid({ mail: 'Only recipients from the data have numbered mails' });
  if (!delivery.recipients.some(({ address }) => addressKey(address) === addressKey(recipient))) {
    throw invalid({ recipient: `${recipient} is not a recipient of this delivery` });
  }
  await checkNotExpired({ api }, filesOf(result));
  const splitting = { ...api.config.limits, listed: [recipient] };
  return (await planSplit(partsOf(api, definition, result), definition, splitting))
    .shares[0] as Share;
}

export const deliveryResultRoutes: Route[] = [
  route(`GET ${DELIVERIES}/:id/download`, {
    summary: "Download a delivery's file, or one recipient's share of it",
    allow: onRows,
    query: downloadQuery.extend(shareQuery.shape),
    download: true,
    async handle(request) {
      const { api, subject, query } = request;
      const run = await runOf(api, subject);
      if (!query.recipient && query.mail === undefined) return downloadAnswer(request, run);
      const share = await shareOf(api, subject.delivery, run, query);
      return downloadAnswer(request, run, {
        owner: share.key,
        of: (parts) => ownParts(parts, run.definition, share),
      });
    },
  }),

  ...resultRoutes({ path: `${DELIVERIES}/:id`, noun: 'a delivery', allow: onRows, runOf }),
];
