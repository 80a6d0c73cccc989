import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { invalid } from '../../contracts/errors.ts';
import { whatOf, whoOf } from '../../contracts/review-wording.ts';
import {
  type createReview,
  type DecideItems,
  type ListedItem,
  MAX_REVIEW_ITEMS,
  reviewMessages,
  type updateReview,
} from '../../contracts/reviews.ts';
import { folderPath } from '../../domain/organisation.ts';
import type { Situation } from '../../domain/review-decisions.ts';
import {
  itemsOf,
  type Names,
  scopeOf,
  sizeOf,
  type Unnumbered,
} from '../../domain/review-items.ts';
import type { HeldReview, ReviewHead } from '../../domain/review-state.ts';
import { activeReviewer, type OpenReview } from '../../domain/reviews.ts';
import type { Caller } from '../auth/sessions.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { executeOn, loadItems, writeItems } from './store.ts';

export type FindNames = (items: Pick<ListedItem, 'resourceId'>[]) => Promise<Names>;

const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

/** Each holder's access stands together, the groups' first. */
function inReviewOrder(items: Unnumbered[]): ListedItem[] {
  const keyed = items.map((fields) => {
    const item = { id: randomUUID(), ...fields };
    const [who, what] = [whoOf(item), whatOf(item)];
    const kind = item.userId === null ? 'group' : 'user';
    return { item, key: [kind, who.name, who.note, what.note, what.name].join('\t') };
  });
  return keyed.sort((a, b) => NATURAL_ORDER.compare(a.key, b.key)).map(({ item }) => item);
}

export function openReview(
  core: Core,
  { name, reviewerId, folderId = null }: z.infer<typeof createReview>,
  findNames: FindNames,
  cause: Cause,
): Promise<HeldReview> {
  const reviewId = cause.commandId;

  async function listItems(): Promise<OpenReview> {
    const access = await core.access.current();
    const reviewer = activeReviewer(access, reviewerId);
    if (folderId !== null && !access.folders.has(folderId))
      throw invalid({ folderId: reviewMessages.unknownFolder });
    const scope = scopeOf({ access, at: isoNow(core.clock) }, folderId);
    const itemCount = sizeOf(scope);
    if (itemCount > MAX_REVIEW_ITEMS)
      throw invalid({ folderId: reviewMessages.tooManyItems(itemCount) });

    const items = inReviewOrder(itemsOf(access, scope, await findNames(scope.grants)));
    const listId = await writeItems(core, reviewId, items, cause);
    const folder = folderId === null ? null : { id: folderId, path: folderPath(access, folderId) };
    return { type: 'OpenReview', reviewId, name, reviewer, folder, listId, itemCount };
  }
  return executeOn(core, reviewId, listItems, cause);
}

export function editReview(
  core: Core,
  { access }: Caller,
  id: string,
  changes: z.infer<typeof updateReview>,
  cause: Cause,
): Promise<HeldReview> {
  return executeOn(core, id, { type: 'EditReview', ...changes, access }, cause);
}

export function withdrawReview(
  core: Core,
  id: string,
  reason: string | undefined,
  cause: Cause,
): Promise<HeldReview> {
  return executeOn(core, id, { type: 'WithdrawReview', reason }, cause);
}

export async function situationOf(core: Core, review: HeldReview): Promise<Situation> {
  const list = await loadItems(core, review);
  return { review, list, access: await core.access.current(), at: isoNow(core.clock) };
}

export async function decideItemsOf(
  core: Core,
  review: HeldReview,
  decided: DecideItems,
  cause: Cause,
): Promise<HeldReview> {
  const facts = await situationOf(core, review);
  const command = { type: 'Decide', ...decided, userId: cause.actor.id, facts } as const;
  return executeOn(core, review.id, command, cause);
}

/** It must be on record before the person is given the file. */
export async function recordDownload(
  { journal }: Core,
  { id: reviewId, name }: ReviewHead,
  format: 'pdf' | 'xlsx',
  cause: Cause,
): Promise<void> {
  const event = { type: 'ReviewDownloaded', data: { reviewId, name, format } } as const;
  await journal.record(`activity-${cause.actor.id}`, [event], cause);
}
