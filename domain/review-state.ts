// One access review, as its events leave it. Its list of items is in a stream of its own.
import { Map } from 'immutable';
import type { Seal } from '../contracts/audit.ts';
import type { Actor, Recorded } from '../contracts/envelope.ts';
import type {
  Decision,
  ItemChange,
  NotCovered,
  Outcome,
  ReviewEvent,
  ReviewStatus,
} from '../contracts/reviews.ts';
import type { Fold } from './decider.ts';

export function reviewStream(id: string): string {
  return `review-${id}`;
}

/** The events of a review's own stream. */
export type OwnEvent = Exclude<
  ReviewEvent,
  { type: 'ReviewItemsListed' | 'ReviewResultsListed' | 'ReviewDownloaded' }
>;

interface Deed {
  at: string;
  by: Actor;
}

export interface Signature extends Deed {
  /** Of the items' results. */
  listId: string;
  outcomes: Record<Outcome, number>;
  notCovered: NotCovered;
}

/** All but the decisions. The list of reviews folds this too. */
export interface ReviewHead {
  id: string;
  name: string;
  status: ReviewStatus;
  reviewer: Actor;
  folder: { id: string; path: string } | null;
  listId: string;
  itemCount: number;
  decidedCount: number;
  opened: Deed;
  /** Since the first try to sign. A new decision or reviewer makes it no longer confirmed. */
  signing: { accessRevision: number; isConfirmed: boolean } | null;
  signature: Signature | null;
  seal: Seal | null;
  withdrawn: (Deed & { reason: string | null }) | null;
  version: number;
}

export interface Decided extends Deed {
  decision: Decision;
  reason: string | null;
  /** How the item stood when it was decided. */
  change: ItemChange | null;
}

export interface HeldReview extends ReviewHead {
  /** The latest for each item, by its id. */
  decisions: Map<string, Decided>;
}

function openedHead({
  data,
  at,
  actor,
}: Recorded<OwnEvent & { type: 'ReviewOpened' }>): ReviewHead {
  const { reviewId: id, ...fields } = data;
  return {
    ...fields,
    id,
    status: 'open',
    decidedCount: 0,
    opened: { at, by: actor },
    signing: null,
    signature: null,
    seal: null,
    withdrawn: null,
    version: 1,
  };
}

function evolveHead(head: ReviewHead | null, event: Recorded<OwnEvent>): ReviewHead | null {
  if (event.type === 'ReviewOpened') return openedHead(event);
  if (!head) return null;
  const deed = { at: event.at, by: event.actor };
  const unconfirmed = head.signing && { ...head.signing, isConfirmed: false };
  switch (event.type) {
    case 'ReviewUpdated': {
      const { after, version } = event.data;
      return { ...head, ...after, version, signing: after.reviewer ? unconfirmed : head.signing };
    }
    case 'ReviewWithdrawn': {
      const reason = event.data.reason || null;
      return { ...head, status: 'withdrawn', withdrawn: { ...deed, reason } };
    }
    case 'ReviewItemsDecided':
      return { ...head, decidedCount: event.data.decidedCount, signing: unconfirmed };
    case 'ReviewSigningStarted': {
      const { accessRevision } = head.signing ?? event.data;
      return { ...head, status: 'signing', signing: { accessRevision, isConfirmed: true } };
    }
    case 'ReviewSigned': {
      const { listId, outcomes, notCovered } = event.data;
      return { ...head, status: 'signed', signature: { ...deed, listId, outcomes, notCovered } };
    }
    case 'ReviewSealed':
      return { ...head, seal: event.data.seal };
  }
}

function evolveDecisions(
  decisions: HeldReview['decisions'],
  event: Recorded<OwnEvent>,
): HeldReview['decisions'] {
  if (event.type !== 'ReviewItemsDecided') return decisions;
  const { decision, reason, items } = event.data;
  return decisions.withMutations((all) => {
    for (const { itemId, change } of items)
      all.set(itemId, { decision, reason, change, at: event.at, by: event.actor });
  });
}

export const reviewHeadFold: Fold<ReviewHead | null, OwnEvent> = {
  initial: null,
  evolve: evolveHead,
};

export const reviewFold: Fold<HeldReview | null, OwnEvent> = {
  initial: null,
  evolve(review, event) {
    const head = evolveHead(review, event);
    return head && { ...head, decisions: evolveDecisions(review?.decisions ?? Map(), event) };
  },
};

/** It can still be signed. */
export function isPending({ status }: ReviewHead): boolean {
  return status === 'open' || status === 'signing';
}
