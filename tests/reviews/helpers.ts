import type { Client } from '../harness/client.ts';

export const REVIEWS = '/audit/reviews';

export const pathOf = (review: { id: string }) => `${REVIEWS}/${review.id}`;

export function openReview(by: Client, reviewer: Client, fields = {}) {
  return by.ok('POST', REVIEWS, { name: 'Q4 review', reviewerId: reviewer.user.id, ...fields });
}

export async function itemsIn(client: Client, review: { id: string }): Promise<any[]> {
  return (await client.ok('GET', pathOf(review))).items;
}

/** As in "bob: Sales". */
export function labelOf({ username, groupName, resourceName }): string {
  return `${username ?? groupName}: ${resourceName ?? groupName}`;
}

/** One field of each item, by the item's label. */
export function fieldOf(items: any[], field: string): Record<string, any> {
  return Object.fromEntries(items.map((item) => [labelOf(item), item[field]]));
}

/** Decides all that is undecided and that this person may decide. */
export async function decideRest(by: Client, review: { id: string }, decision: string, reason?) {
  for (;;) {
    const query = { filter: { decision: 'none', canDecide: true }, range: [0, 999] };
    const found = await by.list(`${pathOf(review)}/items`, query);
    if (found.total === 0) return;
    const items = found.items.map(({ id, confirm }) => ({ itemId: id, confirm }));
    await by.ok('POST', `${pathOf(review)}/decisions/bulk`, { items, decision, reason });
  }
}
