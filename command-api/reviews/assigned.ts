// Which reviews wait for a person. The read models find them, and the log has the last word.
import { may } from '../../contracts/access.ts';
import type { AssignedReviews } from '../../contracts/reviews.ts';
import { situationOf } from '../../core/reviews/commands.ts';
import { loadReview } from '../../core/reviews/store.ts';
import { needsReviewer, obstacleTo, standingOf } from '../../domain/review-decisions.ts';
import { isOwn } from '../../domain/review-items.ts';
import { isPending, type ReviewHead } from '../../domain/review-state.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { reviews } from '../../projections/reviews/reviews.ts';
import type { Asking } from '../http/route.ts';
import { presentSummary } from './present.ts';

const MOST_WAITING = 10;
const RECORDS_PER_READ = 500;

export async function stillTheirs(
  { api, caller }: Asking,
  found: ReviewHead[],
): Promise<ReviewHead[]> {
  const theirs: ReviewHead[] = [];
  for (const each of found) {
    const head = isPending(each) ? await loadReview(api, each.id) : each;
    if (head.reviewer.id === caller.account.id) theirs.push(head);
  }
  return theirs;
}

export async function isReviewer({ api, caller }: Asking): Promise<boolean> {
  const where = matching({ reviewerId: caller.account.id });
  return (await api.models.find(reviews, { where, limit: 1 })).length > 0;
}

function oldestPending(
  { api }: Asking,
  reviewerId?: string,
  page = { offset: 0, limit: MOST_WAITING },
): Promise<ReviewHead[]> {
  return api.models.find(reviews, {
    where: matching({ reviewerId, status: ['open', 'signing'] }),
    sort: { field: 'openedAt', direction: 'asc' },
    ...page,
  });
}

async function overseenBy(asking: Asking): Promise<AssignedReviews['overseen']> {
  const { api, caller } = asking;
  const overseen: AssignedReviews['overseen'] = [];
  for (const { id } of await oldestPending(asking)) {
    const situation = await situationOf(api, await loadReview(api, id));
    const { review, list, access } = situation;
    if (needsReviewer(review, access)) continue;
    const { length: ownItemCount } = list.items
      .filter((item) => isOwn(review.reviewer.id, item, list, access))
      .map((item) => standingOf(item, situation))
      .filter((each) => !each.decided && obstacleTo(caller.account.id, each, situation) === null);
    if (ownItemCount > 0) overseen.push({ ...presentSummary(review, caller), ownItemCount });
  }
  return overseen;
}

/** No read model knows who is active, so this passes over the pending reviews. */
async function unattendedFor(asking: Asking): Promise<AssignedReviews['unattended']> {
  const { api, caller } = asking;
  const unattended: AssignedReviews['unattended'] = [];
  for (let offset = 0; ; offset += RECORDS_PER_READ) {
    const found = await oldestPending(asking, undefined, { offset, limit: RECORDS_PER_READ });
    for (const { id } of found.filter((head) => needsReviewer(head, caller.access))) {
      const summary = presentSummary(await loadReview(api, id), caller);
      if (summary.needsReviewer) unattended.push(summary);
      if (unattended.length === MOST_WAITING) return unattended;
    }
    if (found.length < RECORDS_PER_READ) return unattended;
  }
}

export async function assignedTo(asking: Asking): Promise<AssignedReviews> {
  const { account } = asking.caller;
  const oversees = may(account, 'overseeReviews');
  const theirs = await stillTheirs(asking, await oldestPending(asking, account.id));
  return {
    waiting: theirs.filter(isPending).map((head) => presentSummary(head, asking.caller)),
    overseen: oversees ? await overseenBy(asking) : [],
    unattended: oversees ? await unattendedFor(asking) : [],
    isReviewer: await isReviewer(asking),
  };
}
