import type { ReviewEvent } from '../../../contracts/reviews.ts';
import type { Sentences } from './entry.ts';

export const reviewSentences: Sentences<ReviewEvent['type']> = {
  ReviewOpened: ({ data }, who) => ({ summary: `${who} opened the access review "${data.name}"` }),
};
