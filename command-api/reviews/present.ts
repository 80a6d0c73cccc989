import { z } from 'zod';
import type {
  ItemResult,
  ListedItem,
  Progress,
  Review,
  ReviewItem,
  ReviewSummary,
} from '../../contracts/reviews.ts';
import type { Caller } from '../../core/auth/sessions.ts';
import { situationOf } from '../../core/reviews/commands.ts';
import { confirmationOf } from '../../core/reviews/sign.ts';
import { loadResults } from '../../core/reviews/store.ts';
import type { Account } from '../../domain/accounts.ts';
import {
  isToRevoke,
  mayChange,
  needsReviewer,
  newTermsOf,
  obstacleTo,
  type Situation,
  type Standing,
  standingOf,
  standingsOf,
} from '../../domain/review-decisions.ts';
import { isOwn, markOf, notCoveredBy } from '../../domain/review-items.ts';
import { type HeldReview, isPending, type ReviewHead } from '../../domain/review-state.ts';
import { lastUsesOf } from '../../projections/reviews/last-uses.ts';
import type { Api } from '../api.ts';

export const REVIEWS_PATH = '/api/audit/reviews';

/** A large review's items are many megabytes, so a screen asks for them a page at a time. */
export const withItems = z.object({ items: z.stringbool().default(true) });

export function presentSummary(
  head: ReviewHead,
  { account, access }: Pick<Caller, 'account' | 'access'>,
): ReviewSummary {
  const { id, reviewer, folder, opened, signature, withdrawn, seal } = head;
  const download = `${REVIEWS_PATH}/${id}/download`;
  return {
    id,
    name: head.name,
    status: head.status,
    reviewerId: reviewer.id,
    reviewer: reviewer.username,
    needsReviewer: needsReviewer(head, access),
    folderId: folder?.id ?? null,
    folderName: folder?.path ?? null,
    openedAt: opened.at,
    openedBy: opened.by.username,
    signedAt: signature?.at ?? null,
    signedBy: signature?.by.username ?? null,
    withdrawnAt: withdrawn?.at ?? null,
    withdrawnBy: withdrawn?.by.username ?? null,
    withdrawnReason: withdrawn?.reason ?? null,
    itemCount: head.itemCount,
    decidedCount: head.decidedCount,
    outcomes: signature?.outcomes ?? null,
    seal,
    pdfUrl: seal && `${download}?format=pdf`,
    excelUrl: seal && `${download}?format=xlsx`,
    canChange: isPending(head) && mayChange(account, head),
    version: head.version,
  };
}

/** A review as one caller sees it. Once it is signed, all comes from its results, and nothing from now. */
export interface View {
  situation: Situation;
  standingOf(item: ListedItem): Standing;
  canDecide(standing: Standing): boolean;
  lastUsesOf(items: ListedItem[]): Promise<(item: ListedItem) => string | null>;
  present(standing: Standing, lastUsedAt: string | null): ReviewItem;
}

export async function viewOf(api: Api, review: HeldReview, { id: userId }: Account): Promise<View> {
  const situation = await situationOf(api, review);
  const results = review.signature && (await loadResults(api, review, review.signature));
  const resultOf = (item: ListedItem): ItemResult | undefined => results?.get(item.id);
  const canDecide = (standing: Standing): boolean =>
    obstacleTo(userId, standing, situation) === null;
  return {
    situation,
    canDecide,

    standingOf(item) {
      const result = resultOf(item);
      if (!result) return standingOf(item, situation);
      const decided = review.decisions.get(item.id) ?? null;
      return { item, change: result.change, decided, outdated: null };
    },

    async lastUsesOf(items) {
      if (results) return (item) => resultOf(item)?.lastUsedAt ?? null;
      const found = await lastUsesOf(api, situation, items);
      return (item) => found.get(item.id) ?? null;
    },

    present(standing, lastUsedAt) {
      const { item, change, decided, outdated } = standing;
      const { list, access } = situation;
      return Object.assign({}, item, {
        lastUsedAt,
        change,
        newTerms: newTermsOf(change, decided),
        decision: decided?.decision ?? null,
        reason: decided?.reason ?? null,
        decidedBy: decided?.by.username ?? null,
        decidedAt: decided?.at ?? null,
        outdatedDecision: outdated?.decision ?? null,
        isReviewersOwn: isPending(review) && isOwn(review.reviewer.id, item, list, access),
        canDecide: canDecide(standing),
        confirm: markOf(change),
        outcome: resultOf(item)?.outcome ?? null,
      });
    },
  };
}

/** A last use must not rest on stale read models. A signed review needs none. */
export async function awaitUses({ models }: Api, review: ReviewHead): Promise<void> {
  if (!review.signature) await models.current();
}

export async function presentItems(view: View, items: ListedItem[]): Promise<ReviewItem[]> {
  const lastUseOf = await view.lastUsesOf(items);
  return items.map((item) => view.present(view.standingOf(item), lastUseOf(item)));
}

function progressOf(situation: Situation): Progress {
  const { review, list, access } = situation;
  const standings = standingsOf(situation);
  const undecided = standings.filter(({ decided }) => !decided);
  const own = undecided.filter(({ item }) => isOwn(review.reviewer.id, item, list, access));
  const revocations = standings.filter(isToRevoke);
  return {
    undecided: undecided.length,
    outdated: undecided.filter(({ outdated }) => outdated).length,
    leftToAdmins: own.length,
    toRevoke: revocations.length,
    confirm: confirmationOf(revocations),
  };
}

export async function presentReview(
  api: Api,
  review: HeldReview,
  account: Account,
  withItems: boolean,
): Promise<Review> {
  const view = await viewOf(api, review, account);
  const { situation } = view;
  const { list, access } = situation;
  const pending = isPending(review);
  return {
    ...presentSummary(review, { account, access }),
    progress: pending ? progressOf(situation) : null,
    notCovered: pending
      ? notCoveredBy(list, situation, review.folder?.id ?? null)
      : (review.signature?.notCovered ?? null),
    items: withItems ? await presentItems(view, list.items) : undefined,
  };
}
