import { z } from 'zod';
import {
  deliveryRecipient,
  type DeliveryRecipient,
  recipientStatus,
} from '../../contracts/deliveries.ts';
import { listOf } from '../../contracts/fields.ts';
import { listedRecipients, withErrors } from '../../core/splits/recipients.ts';
import { openList } from '../../core/splits/store.ts';
import { loadSeries } from '../../projections/deliveries/series.ts';
import { listAnswer, listQuery, oneOrMany, pageOf, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { onRecipients, onRows } from './guard.ts';
import { DELIVERIES, presentDelivery } from './present.ts';
import { namesOfRun } from './result-routes.ts';
import { unmatchedRoutes } from './unmatched.ts';

export const recipientRoutes: Route[] = [
  route(`GET ${DELIVERIES}/:id/recipients`, {
    summary: "List a delivery's recipients",
    allow: onRecipients,
    query: listQuery({
      filter: { status: oneOrMany(recipientStatus), isFlawed: z.literal(true) },
      sorts: sortsBy('id', 'address', 'key', 'status', 'rowCount'),
    }),
    answer: listOf('recipients', deliveryRecipient),
    async handle(request) {
      const { api, query } = request;
      const { delivery, report } = request.subject;
      const series = await loadSeries(api, delivery);
      function page<T extends DeliveryRecipient & { isFlawed?: boolean }>(
        all: T[],
      ): { items: T[]; total: number } {
        const { status, isFlawed } = query.filter;
        const matching = all.filter(
          (each) => (status?.includes(each.status) ?? true) && (!isFlawed || each.isFlawed),
        );
        return pageOf(matching, query, ({ address, key }) => [address, key ?? '']);
      }

      if (delivery.fromData) {
        const { items, total } = page(await listedRecipients(api, delivery, series));
        return listAnswer(request, 'recipients', {
          items: await withErrors(api, delivery, items),
          total,
        });
      }
      const { recipients, reach } = await presentDelivery(request, delivery, report, series);
      const reachers = new Map(reach.map((each) => [each.address, each]));
      const all = recipients.map((recipient, at) => {
        const { state, deliveryId } = reachers.get(recipient.address) ?? {};
        const reachedOtherwise =
          state === 'sent' &&
          deliveryId !== delivery.id &&
          (recipient.status !== 'sent' || recipient.outbox);
        return {
          id: String(at),
          ...recipient,
          mail: null,
          key: null,
          isCopy: false,
          rowCount: null,
          flaw: null,
          reachedOtherwise,
        };
      });
      return listAnswer(request, 'recipients', page(all));
    },
  }),

  ...unmatchedRoutes({
    path: `${DELIVERIES}/:id`,
    noun: 'a delivery from the data',
    allow: onRows,
    async load(api, { delivery }) {
      const { id, split } = delivery;
      const unmatched = split ? (await openList(api, id, split.fileId)).list.unmatched : [];
      return { ...namesOfRun(delivery, 'delivery', id), unmatched };
    },
  }),
];
