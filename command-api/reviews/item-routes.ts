import { z } from 'zod';
import { listOf } from '../../contracts/fields.ts';
import {
  decideItem,
  decideItems,
  type ListedItem,
  listedItem,
  type ReviewItem,
  reviewItem,
  reviewSummary,
} from '../../contracts/reviews.ts';
import { decideItemsOf } from '../../core/reviews/commands.ts';
import { isToRevoke } from '../../domain/review-decisions.ts';
import { isPending } from '../../domain/review-state.ts';
import { folded, wordsOf } from '../../contracts/search.ts';
import type { Found } from '../../projections/engine/read-models.ts';
import { listAnswer, listQuery, sortsBy } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { deciders, readers } from './guards.ts';
import {
  awaitUses,
  presentItems,
  presentSummary,
  REVIEWS_PATH,
  type View,
  viewOf,
} from './present.ts';

const itemQuery = listQuery({
  filter: {
    type: listedItem.shape.type,
    decision: z.enum(['keep', 'revoke', 'none']),
    unused: z.boolean(),
    changed: z.boolean(),
    canDecide: z.boolean(),
    /** Signing would revoke it. */
    toRevoke: z.boolean(),
  },
  // `id` stands for the review's own order, by holder.
  sorts: sortsBy('id', 'lastUsedAt'),
});
type ItemQuery = z.infer<typeof itemQuery>;

/** All of the filter but `unused`, which needs the read models. */
function matcher(view: View, filter: ItemQuery['filter']): (item: ListedItem) => boolean {
  const words = wordsOf(filter.q);
  const ids = filter.id && new Set(filter.id);
  const asks = <T>(wanted: T | undefined, actual: () => T): boolean =>
    wanted === undefined || wanted === actual();
  const hasWords = ({ userName, username, groupName, resourceName }: ListedItem): boolean =>
    words.every((word) => folded(userName, username, groupName, resourceName).includes(word));
  const canBeSigned = isPending(view.situation.review);
  return (item) =>
    (ids?.has(item.id) ?? true) &&
    asks(filter.type, () => item.type) &&
    hasWords(item) &&
    asks(filter.decision, () => view.standingOf(item).decided?.decision ?? 'none') &&
    asks(filter.changed, () => view.standingOf(item).change !== null) &&
    asks(filter.canDecide, () => view.canDecide(view.standingOf(item))) &&
    asks(filter.toRevoke, () => canBeSigned && isToRevoke(view.standingOf(item)));
}

async function findItems(view: View, { filter, page }: ItemQuery): Promise<Found<ReviewItem>> {
  let items = view.situation.list.items.filter(matcher(view, filter));
  const pageOf = (all: ListedItem[]): ListedItem[] =>
    (page.sort.direction === 'desc' ? all.toReversed() : all).slice(
      page.offset,
      page.offset + page.limit,
    );
  const isByUse = page.sort.field === 'lastUsedAt';
  if (!isByUse && filter.unused === undefined)
    return { items: await presentItems(view, pageOf(items)), total: items.length };

  const lastUseOf = await view.lastUsesOf(items);
  if (filter.unused !== undefined)
    items = items.filter((item) => (lastUseOf(item) === null) === filter.unused);
  if (isByUse) {
    const timeOf = (item: ListedItem): string => lastUseOf(item) ?? '';
    items.sort((a, b) => Number(timeOf(a) > timeOf(b)) - Number(timeOf(a) < timeOf(b)));
  }
  const shown = pageOf(items).map((item) => view.present(view.standingOf(item), lastUseOf(item)));
  return { items: shown, total: items.length };
}

export const itemRoutes: Route[] = [
  route(`GET ${REVIEWS_PATH}/:id/items`, {
    summary: "List an access review's items",
    allow: readers,
    query: itemQuery,
    answer: listOf('items', reviewItem),
    async handle(request) {
      const { api, caller, subject, query } = request;
      await awaitUses(api, subject);
      const view = await viewOf(api, subject, caller.account);
      return listAnswer(request, 'items', await findItems(view, query));
    },
  }),

  route(`POST ${REVIEWS_PATH}/:id/decisions`, {
    summary: 'Decide an item of an access review',
    allow: deciders,
    body: decideItem,
    answer: reviewSummary,
    async handle({ api, caller, subject, body, cause }) {
      const { itemId, confirm, ...verdict } = body;
      const decided = { ...verdict, items: [{ itemId, confirm }] };
      return presentSummary(await decideItemsOf(api, subject, decided, cause), caller);
    },
  }),

  route(`POST ${REVIEWS_PATH}/:id/decisions/bulk`, {
    summary: 'Decide several items of an access review',
    allow: deciders,
    body: decideItems,
    answer: reviewSummary,
    handle: async ({ api, caller, subject, body, cause }) =>
      presentSummary(await decideItemsOf(api, subject, body, cause), caller),
  }),
];
