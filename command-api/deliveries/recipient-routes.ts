import {
  deliveryRecipient,
  type DeliveryRecipient,
  recipientStatus,
} from '../../contracts/deliveries.ts';
import { listOf } from '../../contracts/fields.ts';
import { unmatchedKey } from '../../contracts/splits.ts';
import { listedRecipients, withErrors } from '../../core/splits/recipients.ts';
import { openList } from '../../core/splits/store.ts';
import { loadSeries } from '../../projections/deliveries/series.ts';
import { listAnswer, listQuery, oneOrMany, pageOf, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { onRecipients, onRows } from './guard.ts';
import { DELIVERIES, presentDelivery } from './present.ts';

export const recipientRoutes: Route[] = [
  route(`GET ${DELIVERIES}/:id/recipients`, {
    summary: "List a delivery's recipients",
    allow: onRecipients,
    query: listQuery({
      filter: { status: oneOrMany(recipientStatus) },
      sorts: sortsBy('id', 'address', 'key', 'status', 'rowCount'),
    }),
    answer: listOf('recipients', deliveryRecipient),
    async handle(request) {
      const { api, query } = request;
      const { delivery, report } = request.subject;
      const series = await loadSeries(api, delivery);
      function page<T extends DeliveryRecipient>(all: T[]): { items: T[]; total: number } {
        const matching = all.filter(({ status }) => query.filter.status?.includes(status) ?? true);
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
          reachedOtherwise,
        };
      });
      return listAnswer(request, 'recipients', page(all));
    },
  }),

  route(`GET ${DELIVERIES}/:id/unmatched`, {
    summary: 'List the keys whose rows went to nobody, of a delivery to recipients from the data',
    allow: onRows,
    query: listQuery({ filter: {}, sorts: sortsBy('id', 'key', 'cause', 'rowCount') }),
    answer: listOf('unmatched', unmatchedKey.extend({ id: deliveryRecipient.shape.id })),
    async handle(request) {
      const { id, split } = request.subject.delivery;
      const unmatched = split ? (await openList(request.api, id, split.fileId)).list.unmatched : [];
      const all = unmatched.map((each, at) => ({ id: String(at), ...each }));
      return listAnswer(
        request,
        'unmatched',
        pageOf(all, request.query, ({ key, values }) => [key, ...values]),
      );
    },
  }),
];
