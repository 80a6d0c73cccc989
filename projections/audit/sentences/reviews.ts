import { itemInWords } from '../../../contracts/review-wording.ts';
import type { ReviewEvent } from '../../../contracts/reviews.ts';
import { counted, edits, type Entry, fieldNames, named, type Sentences } from './entry.ts';

/** `say` is given the words for the review. */
function ofReview(
  data: { reviewId: string; name: string; reason?: string | null },
  say: (review: string) => string,
): Entry {
  const { reviewId: resourceId, name: resourceName, reason } = data;
  const resource = { resourceType: 'review', resourceId, resourceName } as const;
  return { summary: say(named(resource)), resource, reason };
}

type Edited = (ReviewEvent & { type: 'ReviewUpdated' })['data']['after'];

function withUsername({ reviewer, ...others }: Edited): object {
  return reviewer ? { ...others, reviewer: reviewer.username } : others;
}

export const reviewSentences: Sentences<ReviewEvent['type']> = {
  ReviewItemsListed: null,
  ReviewResultsListed: null,

  ReviewOpened({ data }, who) {
    const scope = data.folder ? ` for the folder "${data.folder.path}"` : '';
    const task = `${counted(data.itemCount, 'item')} for ${data.reviewer.username} to review`;
    const entry = ofReview(data, (review) => `${who} opened ${review}${scope}, with ${task}`);
    return { ...entry, userId: data.reviewer.id };
  },

  ReviewUpdated: ({ data }, who) => ({
    ...ofReview(data, (review) => `${who} changed ${fieldNames(data.after)} of ${review}`),
    changes: edits(withUsername(data.before), withUsername(data.after)),
    userId: data.after.reviewer?.id,
  }),

  ReviewWithdrawn: ({ data }, who) => ofReview(data, (review) => `${who} withdrew ${review}`),

  ReviewItemsDecided({ data }, who) {
    const { only, items, decision } = data;
    const what = only ? itemInWords(only) : counted(items.length, 'item');
    const entry = ofReview(data, (review) => `${who} decided to ${decision} ${what} in ${review}`);
    return { ...entry, userId: only?.userId, groupId: only?.groupId };
  },

  ReviewSigningStarted({ data }, who) {
    const task = `${counted(data.revocations, 'revocation')} to carry out`;
    return ofReview(data, (review) => `${who} began to sign ${review}, with ${task}`);
  },

  ReviewSigned({ data }, who) {
    const { kept, revoked, ended, expired } = data.outcomes;
    const gone = ended + expired > 0 ? `, ${ended + expired} no longer in force` : '';
    const counts = `${kept} kept, ${revoked} revoked${gone}`;
    return ofReview(data, (review) => `${who} signed ${review}: ${counts}`);
  },

  ReviewSealed({ data }) {
    const { number, digest } = data.seal;
    return ofReview(data, (review) => `Seal ${number} covers ${review}. Its digest is ${digest}`);
  },

  ReviewDownloaded({ data }, who) {
    const form = data.format === 'pdf' ? 'a PDF' : 'a workbook';
    return ofReview(data, (review) => `${who} downloaded ${review} as ${form}`);
  },
};
