import { forbidden, notFound } from '../../contracts/errors.ts';
import { reviewMessages } from '../../contracts/reviews.ts';
import { loadReview } from '../../core/reviews/store.ts';
import { mayChange, maySee } from '../../domain/review-decisions.ts';
import type { HeldReview } from '../../domain/review-state.ts';
import { requires } from '../http/guards.ts';
import type { Asking, Guard } from '../http/route.ts';

async function visibleReview({ api, caller, id }: Asking): Promise<HeldReview> {
  const review = await loadReview(api, id);
  if (!maySee(caller.account, review)) throw notFound('Review');
  return review;
}

export const openers = requires('openReviews', reviewMessages.denied);

export const readers: Guard<HeldReview> = {
  who: 'Its reviewer, admins and auditors',
  check: visibleReview,
};

/** Who decides which item is the decider's to say. */
export const deciders: Guard<HeldReview> = {
  who: "Its reviewer, and admins for the reviewer's own access",
  check: visibleReview,
};

export const changers: Guard<HeldReview> = {
  who: 'Admins, and the auditor who opened it',
  async check(asking) {
    const review = await visibleReview(asking);
    if (!mayChange(asking.caller.account, review)) throw forbidden(reviewMessages.openerChanges);
    return review;
  },
};

export const itsReviewer: Guard<HeldReview> = {
  who: 'Its reviewer',
  async check(asking) {
    const review = await visibleReview(asking);
    if (asking.caller.account.id !== review.reviewer.id)
      throw forbidden(reviewMessages.reviewerSigns);
    return review;
  },
};
