import type { Seal } from '../contracts/audit.ts';
import type { Actor } from '../contracts/envelope.ts';
import {
  CHANGED_SINCE_CHECK,
  conflict,
  forbidden,
  invalid,
  notFound,
} from '../contracts/errors.ts';
import { type DecideItems, reviewMessages } from '../contracts/reviews.ts';
import type { AccessState } from './access.ts';
import { actorOf } from './accounts.ts';
import { checkVersion, type Decider, difference } from './decider.ts';
import {
  obstacleTo,
  refusalFor,
  type Situation,
  type Standing,
  standingOf,
  standingsOf,
  isToRevoke,
} from './review-decisions.ts';
import { markOf } from './review-items.ts';
import {
  type HeldReview,
  isPending,
  type OwnEvent,
  reviewFold,
  type ReviewHead,
  type Signature,
} from './review-state.ts';

/** What lies outside the review's stream. */
type Facts = Omit<Situation, 'review'>;

export interface OpenReview extends Pick<
  ReviewHead,
  'name' | 'reviewer' | 'folder' | 'listId' | 'itemCount'
> {
  type: 'OpenReview';
  reviewId: string;
}

export interface EditReview {
  type: 'EditReview';
  name?: string;
  reviewerId?: string;
  folderId?: string | null;
  version?: number;
  access: AccessState;
}

export interface WithdrawReview {
  type: 'WithdrawReview';
  reason?: string;
}

export interface Decide extends DecideItems {
  type: 'Decide';
  userId: string;
  facts: Facts;
}

export interface StartSigning {
  type: 'StartSigning';
  userId: string;
  facts: Facts;
  accessRevision: number;
  /** Whether these are the revocations that the reviewer was shown. */
  isAsShown(revocations: Standing[]): boolean;
}

export interface FinishSigning extends Omit<Signature, 'at' | 'by'> {
  type: 'FinishSigning';
  userId: string;
  /** Those from which the outcomes were worked out. */
  decisions: HeldReview['decisions'];
}

export interface NoteSeal {
  type: 'NoteSeal';
  seal: Seal;
}

export type ReviewCommand =
  OpenReview | EditReview | WithdrawReview | Decide | StartSigning | FinishSigning | NoteSeal;

function about({ id, name }: ReviewHead): { reviewId: string; name: string } {
  return { reviewId: id, name };
}

export function activeReviewer(access: AccessState, userId: string): Actor {
  const account = access.accounts.get(userId);
  if (!account?.isActive) throw invalid({ reviewerId: reviewMessages.unknownReviewer });
  return actorOf(account);
}

function checkPending(review: ReviewHead): void {
  if (!isPending(review)) throw refusalFor(review.status === 'signed' ? 'signed' : 'withdrawn');
}

/** Also while it is being signed, so that another can finish what a leaver began. */
function decideEdit(command: EditReview, review: HeldReview): OwnEvent[] {
  const { name, reviewerId, folderId, access } = command;
  checkPending(review);
  checkVersion(command.version, review.version);
  if (folderId !== undefined && folderId !== (review.folder?.id ?? null))
    throw invalid({ folderId: reviewMessages.scopeIsFixed });
  const isReassigned = reviewerId !== undefined && reviewerId !== review.reviewer.id;
  const reviewer = isReassigned ? activeReviewer(access, reviewerId) : undefined;
  const change = difference<Pick<ReviewHead, 'name' | 'reviewer'>>(review, { name, reviewer });
  if (!change) return [];
  const edit = { reviewId: review.id, name: name ?? review.name, version: review.version + 1 };
  return [{ type: 'ReviewUpdated', data: { ...edit, ...change } }];
}

function decideWithdraw({ reason }: WithdrawReview, review: HeldReview): OwnEvent[] {
  if (review.status === 'withdrawn') throw notFound('Open review');
  if (review.status !== 'open') throw refusalFor(review.status);
  return [{ type: 'ReviewWithdrawn', data: { ...about(review), reason } }];
}

function decideItems(command: Decide, review: HeldReview): OwnEvent[] {
  const { userId, decision } = command;
  const situation = { ...command.facts, review };
  const reason = command.reason || null;
  const chosen = new Map<string, Standing>();
  for (const { itemId, confirm } of command.items) {
    const item = situation.list.byId.get(itemId);
    if (!item) throw invalid({ itemId: reviewMessages.unknownItem(itemId) });
    const standing = standingOf(item, situation);
    const obstacle = obstacleTo(userId, standing, situation);
    if (obstacle) throw refusalFor(obstacle);
    if (confirm !== undefined && confirm !== markOf(standing.change))
      throw conflict(CHANGED_SINCE_CHECK, reviewMessages.itemChanged);
    const { decided } = standing;
    const isRepeat =
      decided?.decision === decision && decided.reason === reason && decided.by.id === userId;
    if (!isRepeat) chosen.set(itemId, standing);
  }

  const [first, second] = chosen.values();
  if (!first) return [];
  const items = [...chosen].map(([itemId, { change }]) => ({ itemId, change }));
  const firstTimes = items.filter(({ itemId }) => !review.decisions.has(itemId));
  const decidedCount = review.decidedCount + firstTimes.length;
  const only = second ? null : first.item;
  const data = { ...about(review), decision, reason, items, only, decidedCount };
  return [{ type: 'ReviewItemsDecided', data }];
}

export function checkAllDecided(standings: Standing[]): void {
  const undecided = standings.filter(({ decided }) => !decided);
  if (undecided.length === 0) return;
  throw undecided.every(({ outdated }) => outdated)
    ? conflict(CHANGED_SINCE_CHECK, reviewMessages.outdated(undecided.length))
    : conflict('undecided', reviewMessages.undecided(undecided.length));
}

function checkSigner(userId: string, { reviewer }: ReviewHead): void {
  if (userId !== reviewer.id) throw forbidden(reviewMessages.reviewerSigns);
}

/** Refuses to go on with a signing if what the reviewer confirmed is no longer what is decided. */
export function checkConfirmed(userId: string, review: ReviewHead): void {
  checkSigner(userId, review);
  if (!review.signing?.isConfirmed)
    throw conflict(CHANGED_SINCE_CHECK, reviewMessages.revocationsChanged);
}

function decideStartSigning(command: StartSigning, review: HeldReview): OwnEvent[] {
  checkSigner(command.userId, review);
  // Only the seal is left to make.
  if (review.status === 'signed' && !review.seal) return [];
  checkPending(review);
  const standings = standingsOf({ ...command.facts, review });
  checkAllDecided(standings);
  const revocations = standings.filter(isToRevoke);
  if (!command.isAsShown(revocations))
    throw conflict(CHANGED_SINCE_CHECK, reviewMessages.revocationsChanged);
  // An earlier try has begun, and what it has revoked is no longer counted.
  if (review.signing?.isConfirmed) return [];
  const { accessRevision } = command;
  const data = { ...about(review), revocations: revocations.length, accessRevision };
  return [{ type: 'ReviewSigningStarted', data }];
}

function decideFinishSigning(command: FinishSigning, review: HeldReview): OwnEvent[] {
  const { userId, listId, outcomes, notCovered } = command;
  if (review.status === 'signed') return [];
  checkConfirmed(userId, review);
  const isAsWorkedOut = review.decisions.every((decided, itemId) => {
    const earlier = command.decisions.get(itemId);
    return (
      earlier?.decision === decided.decision && markOf(earlier.change) === markOf(decided.change)
    );
  });
  if (!isAsWorkedOut) throw conflict(CHANGED_SINCE_CHECK, reviewMessages.revocationsChanged);
  return [{ type: 'ReviewSigned', data: { ...about(review), listId, outcomes, notCovered } }];
}

function decide(command: ReviewCommand, review: HeldReview | null): OwnEvent[] {
  if (command.type === 'OpenReview') {
    const { type: _type, ...data } = command;
    return review ? [] : [{ type: 'ReviewOpened', data }];
  }
  if (!review) throw notFound('Review');
  switch (command.type) {
    case 'EditReview':
      return decideEdit(command, review);
    case 'WithdrawReview':
      return decideWithdraw(command, review);
    case 'Decide':
      return decideItems(command, review);
    case 'StartSigning':
      return decideStartSigning(command, review);
    case 'FinishSigning':
      return decideFinishSigning(command, review);
    case 'NoteSeal':
      if (review.status !== 'signed' || review.seal) return [];
      return [{ type: 'ReviewSealed', data: { ...about(review), seal: command.seal } }];
  }
}

export const reviewDecider: Decider<ReviewCommand, HeldReview | null, OwnEvent> = {
  ...reviewFold,
  decide,
};
