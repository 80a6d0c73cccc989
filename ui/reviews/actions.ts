import type { Decision, Review, ReviewItem, ReviewSummary } from '../../contracts/reviews.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

const SLOW = { isSlow: true };

/** The data provider's methods for access reviews. The screen lists items a page at a time. */
export const reviewActions = {
  openReview: (body: object): Promise<Review> =>
    request('POST', `${apiPath('reviews')}?items=false`, body, SLOW),

  /** It is refused if any of the items is no longer as it was shown. */
  decideReviewItems(
    reviewId: string,
    shown: ReviewItem[],
    decision: Decision,
    reason?: string,
  ): Promise<ReviewSummary> {
    const items = shown.map(({ id, confirm }) => ({ itemId: id, confirm }));
    const path = `${apiPath('reviews', reviewId)}/decisions/bulk`;
    return request('POST', path, { items, decision, reason });
  },

  signReview: (reviewId: string, confirm: string): Promise<Review> =>
    request('POST', `${apiPath('reviews', reviewId)}/sign?items=false`, { confirm }, SLOW),
};
