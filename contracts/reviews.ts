import { z } from 'zod';
import { seal } from './audit.ts';
import { counted } from './counted.ts';
import { actor, type EventOf } from './envelope.ts';
import { changeOf, instant, line, reason, version } from './fields.ts';
import { accessLevel, targetType } from './grants.ts';

export const MAX_REVIEW_ITEMS = 50_000;
/** So that the decisions of one request are one append, and are made whole or not at all. */
export const MAX_DECIDED_ITEMS = 1000;

export const reviewMessages = {
  nameRequired: 'Review name is required',
  reviewerRequired: 'Please select a reviewer',
  unknownReviewer: 'The reviewer must be an active user',
  unknownFolder: 'There is no such folder',
  scopeIsFixed: 'The folder of a review cannot be changed. Open another review.',
  tooManyItems: (count: number): string =>
    `This review would have ${counted(count, 'item')}, and one holds at most ${counted(MAX_REVIEW_ITEMS, 'item')}. Review a folder at a time.`,
  itemRequired: 'Please select an item',
  unknownItem: (itemId: string): string => `This review has no such item: ${itemId}`,
  tooManyDecided: `At most ${MAX_DECIDED_ITEMS} items can be decided at once`,
  own: 'Nobody decides their own access. Another administrator decides this item.',
  reviewerDecides: 'Only the reviewer can decide this item.',
  reviewerSigns: 'Only the reviewer can sign this review.',
  openerChanges: 'Only an administrator, or whoever opened this review, can change or withdraw it.',
  itemChanged: 'Nothing was saved: this access has changed since it was shown. Check it again.',
  undecided: (count: number): string =>
    `Every item needs a decision before the review is signed. Still to decide: ${counted(count, 'item')}.`,
  outdated: (count: number): string =>
    `The review is not signed: access changed after it was decided. To decide again: ${counted(count, 'item')}.`,
  revocationsChanged:
    'The review is not signed: what it would revoke has changed since it was shown. Check it, and sign again.',
  signing: 'This review is being signed, and some of its revocations may have been carried out.',
  signed: 'This review is signed, and can no longer change.',
  withdrawn: 'This review was withdrawn.',
  notSealed: 'A review can be downloaded once it is signed and sealed.',
  tooManyForPdf: (count: number, most: number): string =>
    `This review has ${counted(count, 'item')}, and a PDF holds at most ${most.toLocaleString('en-US')} (MAX_PDF_ROWS). Download the workbook instead.`,
  tooLongForPdf: 'This review has too much text for a PDF. Download the workbook instead.',
  denied: "You don't have permission to access reviews.",
};

export const decision = z.enum(['keep', 'revoke']);
export type Decision = z.infer<typeof decision>;

/** Who gave a grant or added a member, and when. A membership has no terms. */
const given = z.object({
  grantId: z.string().nullable(),
  accessLevel: accessLevel.nullable(),
  runOnly: z.boolean(),
  expiresAt: instant.nullable(),
  grantedAt: instant,
  grantedBy: z.string(),
});
export type Given = z.infer<typeof given>;

/**
 * A grant or a membership as it was when the review was opened. A grant has a user or a group, and
 * a resource. A membership has both a user and a group, and no resource.
 */
export const listedItem = given.extend({
  id: z.string(),
  type: z.enum(['grant', 'membership']),
  userId: z.string().nullable(),
  username: z.string().nullable(),
  userName: z.string().nullable(),
  userIsActive: z.boolean().nullable(),
  groupId: z.string().nullable(),
  groupName: z.string().nullable(),
  resourceType: targetType.nullable(),
  resourceId: z.string().nullable(),
  resourceName: z.string().nullable(),
  /** It also gives access outside the review's folder, and revoking it ends that too. */
  reachesFurther: z.boolean(),
});
export type ListedItem = z.infer<typeof listedItem>;

const replacement = given.extend({ kind: z.literal('replaced') });
export type Replacement = z.infer<typeof replacement>;

/** What has become of an item since it was listed. `replaced`: it has other terms, or was given anew. */
export const itemChange = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['ended', 'expired']) }),
  replacement,
]);
export type ItemChange = z.infer<typeof itemChange>;

/** `revoked` is by this review. What had `ended` or `expired` was neither kept nor revoked by it. */
export const outcome = z.enum(['kept', 'revoked', 'ended', 'expired']);
export type Outcome = z.infer<typeof outcome>;

const itemResult = z.object({
  itemId: z.string(),
  outcome,
  change: itemChange.nullable(),
  lastUsedAt: instant.nullable(),
});
export type ItemResult = z.infer<typeof itemResult>;

const count = z.number().int();
const outcomeCounts = z.record(outcome, count);

/** In the review's scope, but not among its items, because they came after it was opened. */
const notCovered = z.object({ grants: count, memberships: count });
export type NotCovered = z.infer<typeof notCovered>;

const about = { reviewId: z.string(), name: z.string() };

export const reviewEvents = {
  /** Part of a list, in a stream of its own. It counts only once a `ReviewOpened` names that list. */
  ReviewItemsListed: z.object({ reviewId: z.string(), items: z.array(listedItem) }),
  ReviewOpened: z.object({
    ...about,
    reviewer: actor,
    folder: z.object({ id: z.string(), path: z.string() }).nullable(),
    listId: z.string(),
    itemCount: count,
  }),
  ReviewUpdated: z.object({
    ...about,
    version,
    ...changeOf(z.object({ name: z.string(), reviewer: actor })),
  }),
  ReviewWithdrawn: z.object({ ...about, reason: z.string().optional() }),
  ReviewItemsDecided: z.object({
    ...about,
    decision,
    reason: z.string().nullable(),
    /** A decision is about the item as it stood then: as listed, or after this change. */
    items: z.array(z.object({ itemId: z.string(), change: itemChange.nullable() })),
    /** The item itself, if there is just one. */
    only: listedItem.nullable(),
    /** How many of the review's items have had a decision, these included. */
    decidedCount: count,
  }),
  /** The reviewer confirmed the decisions. Their revocations follow `accessRevision` in `access`. */
  ReviewSigningStarted: z.object({ ...about, revocations: count, accessRevision: count }),
  /** Part of a list, which counts only once a `ReviewSigned` names it. */
  ReviewResultsListed: z.object({ reviewId: z.string(), results: z.array(itemResult) }),
  /** Every revocation has been carried out. */
  ReviewSigned: z.object({ ...about, listId: z.string(), outcomes: outcomeCounts, notCovered }),
  /** The seal covers the signature and all that led to it. */
  ReviewSealed: z.object({ ...about, seal }),
  /** Goes to the stream of the person's activity. */
  ReviewDownloaded: z.object({ ...about, format: z.enum(['pdf', 'xlsx']) }),
};
export type ReviewEvent = EventOf<typeof reviewEvents>;

/** `signing`: the reviewer has confirmed, and the revocations are under way or were cut off. */
export const reviewStatus = z.enum(['open', 'signing', 'signed', 'withdrawn']);
export type ReviewStatus = z.infer<typeof reviewStatus>;

export const reviewSummary = z.object({
  id: z.string(),
  name: z.string(),
  status: reviewStatus,
  reviewerId: z.string(),
  reviewer: z.string(),
  /** It can still be signed, but its reviewer has been deactivated or deleted. */
  needsReviewer: z.boolean(),
  folderId: z.string().nullable(),
  /** The folder's path when the review was opened. */
  folderName: z.string().nullable(),
  openedAt: instant,
  openedBy: z.string(),
  signedAt: instant.nullable(),
  signedBy: z.string().nullable(),
  withdrawnAt: instant.nullable(),
  withdrawnBy: z.string().nullable(),
  withdrawnReason: z.string().nullable(),
  itemCount: count,
  /** Counts a decision that must be made again, too. */
  decidedCount: count,
  /** Once it is signed. */
  outcomes: outcomeCounts.nullable(),
  seal: seal.nullable(),
  pdfUrl: z.string().nullable(),
  excelUrl: z.string().nullable(),
  /** Whether the caller may rename, reassign and withdraw it. */
  canChange: z.boolean(),
  version,
});
export type ReviewSummary = z.infer<typeof reviewSummary>;

export const reviewItem = listedItem.extend({
  lastUsedAt: instant.nullable(),
  change: itemChange.nullable(),
  /** The terms that its decision is about, if they are not the listed ones. */
  newTerms: replacement.nullable(),
  decision: decision.nullable(),
  reason: z.string().nullable(),
  decidedBy: z.string().nullable(),
  decidedAt: instant.nullable(),
  /** A decision that no longer counts, because the access changed after it. */
  outdatedDecision: decision.nullable(),
  /** It is the reviewer's own access, so an admin decides it. */
  isReviewersOwn: z.boolean(),
  canDecide: z.boolean(),
  /** Send it with a decision, which is then refused if the access is no longer as shown here. */
  confirm: z.string(),
  /** Once the review is signed. */
  outcome: outcome.nullable(),
});
export type ReviewItem = z.infer<typeof reviewItem>;

/** Where a review that can still be signed stands. */
const progress = z.object({
  /** `outdated` and `leftToAdmins` are among these. */
  undecided: count,
  outdated: count,
  leftToAdmins: count,
  toRevoke: count,
  /** Send it with the signature, which is then refused if it would revoke anything else. */
  confirm: z.string(),
});
export type Progress = z.infer<typeof progress>;

export const review = reviewSummary.extend({
  progress: progress.nullable(),
  /** `null` for a withdrawn review. */
  notCovered: notCovered.nullable(),
  /** Left out with `?items=false`. */
  items: z.array(reviewItem).optional(),
});
export type Review = z.infer<typeof review>;

export const assignedReviews = z.object({
  /** Those that the caller has yet to sign, the oldest first. */
  waiting: z.array(reviewSummary),
  /** For an admin: others' reviews that wait for them to decide the reviewer's own access. */
  overseen: z.array(reviewSummary.extend({ ownItemCount: count })),
  /** For an admin: those that need a new reviewer. */
  unattended: z.array(reviewSummary),
  /** Whether they are the reviewer of any, signed or not. */
  isReviewer: z.boolean(),
});
export type AssignedReviews = z.infer<typeof assignedReviews>;

/** A person or a folder to pick when a review is opened. */
export const reviewChoice = z.object({ id: z.string(), name: z.string() });
export type ReviewChoice = z.infer<typeof reviewChoice>;

export const createReview = z.object({
  name: line(reviewMessages.nameRequired),
  reviewerId: line(reviewMessages.reviewerRequired),
  folderId: z.string().min(1).max(200).nullish(),
});

/** `folderId` is taken only as it is. */
export const updateReview = createReview.extend({ version }).partial();

const confirm = z.string().max(300).optional();
const chosenItem = z.object({ itemId: line(reviewMessages.itemRequired), confirm });
const verdict = { decision, reason: reason.nullish() };

export const decideItem = chosenItem.extend(verdict);

export const decideItems = z.object({
  items: z
    .array(chosenItem)
    .min(1, reviewMessages.itemRequired)
    .max(MAX_DECIDED_ITEMS, reviewMessages.tooManyDecided),
  ...verdict,
});
export type DecideItems = z.infer<typeof decideItems>;

export const signReview = z.object({ confirm });
