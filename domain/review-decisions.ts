// Who may decide an item, which decisions still hold, and what they come to.
import { may } from '../contracts/access.ts';
import { conflict, forbidden, type Refusal } from '../contracts/errors.ts';
import {
  type ItemChange,
  type ListedItem,
  type Replacement,
  reviewMessages,
} from '../contracts/reviews.ts';
import { type AccessState, stillMay } from './access.ts';
import type { Account } from './accounts.ts';
import {
  changeSince,
  isInForce,
  isOwn,
  type ItemList,
  markOf,
  type Present,
} from './review-items.ts';
import { type Decided, type HeldReview, isPending, type ReviewHead } from './review-state.ts';

/** A review with its items, beside the access that there is now. */
export interface Situation extends Present {
  review: HeldReview;
  list: ItemList;
}

export function maySee(account: Account, { reviewer }: ReviewHead): boolean {
  return account.id === reviewer.id || may(account, 'readAudit');
}

/** Rename, reassign and withdraw. */
export function mayChange(account: Account, { opened }: ReviewHead): boolean {
  const isOpener = account.id === opened.by.id && may(account, 'openReviews');
  return isOpener || may(account, 'overseeReviews');
}

export function needsReviewer(review: ReviewHead, { accounts }: AccessState): boolean {
  return isPending(review) && !accounts.get(review.reviewer.id)?.isActive;
}

export interface Standing {
  item: ListedItem;
  change: ItemChange | null;
  /** The decision that counts. */
  decided: Decided | null;
  /** Or one that was about other access than there is now. */
  outdated: Decided | null;
}

/** Access that has ended leaves nothing to ask about, so any decision on it stands. */
export function standingOf(item: ListedItem, situation: Situation): Standing {
  const change = changeSince(item, situation);
  const last = situation.review.decisions.get(item.id) ?? null;
  const isOutdated = last && isInForce(change) && markOf(last.change) !== markOf(change);
  return { item, change, decided: isOutdated ? null : last, outdated: isOutdated ? last : null };
}

export function standingsOf(situation: Situation): Standing[] {
  return situation.list.items.map((item) => standingOf(item, situation));
}

/** The terms that replaced the listed ones: those in force, or else those that were decided on. */
export function newTermsOf(change: ItemChange | null, decided: Decided | null): Replacement | null {
  if (change?.kind === 'replaced') return change;
  return decided?.change?.kind === 'replaced' ? decided.change : null;
}

export function isToRevoke({ decided, change }: Standing): boolean {
  return decided?.decision === 'revoke' && isInForce(change);
}

type Obstacle = 'own' | 'reviewerDecides' | 'signing' | 'signed' | 'withdrawn';

/** Why this person cannot decide this item now, or `null` if they can. */
export function obstacleTo(
  userId: string,
  { item, decided }: Standing,
  { review, list, access }: Situation,
): Obstacle | null {
  const { status, reviewer } = review;
  if (status === 'signed' || status === 'withdrawn') return status;
  if (isOwn(userId, item, list, access)) return 'own';
  const isTheirs = isOwn(reviewer.id, item, list, access)
    ? stillMay(access, userId, 'overseeReviews')
    : userId === reviewer.id;
  if (!isTheirs) return 'reviewerDecides';
  // Its revocation may have been carried out already.
  return status === 'signing' && decided ? 'signing' : null;
}

export function refusalFor(obstacle: Obstacle): Refusal {
  const message = reviewMessages[obstacle];
  const isAboutThem = obstacle === 'own' || obstacle === 'reviewerDecides';
  return isAboutThem ? forbidden(message) : conflict(`review_${obstacle}`, message);
}
