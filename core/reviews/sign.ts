// Signing spans several streams, and so is several steps: confirm, revoke, sign, seal. Each step
// reads from the log what the earlier ones did, so signing again finishes what a crash cut off.
import { createHash } from 'node:crypto';
import { NO_STREAM } from '../../adapters/event-log/port.ts';
import type { ItemResult, ListedItem, Outcome } from '../../contracts/reviews.ts';
import { ACCESS_STREAM, type AccessEvent } from '../../domain/access.ts';
import {
  isToRevoke,
  type Situation,
  type Standing,
  standingsOf,
} from '../../domain/review-decisions.ts';
import { keyOf, markOf, notCoveredBy } from '../../domain/review-items.ts';
import { type Revocation, reviewRevocationDecider } from '../../domain/review-revocations.ts';
import type { HeldReview } from '../../domain/review-state.ts';
import { checkAllDecided, checkConfirmed } from '../../domain/reviews.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy, derivedId, noteWritten } from '../journal/cause.ts';
import { sealLog } from '../seals/seal.ts';
import type { Recall } from '../seals/witnesses.ts';
import { type FindNames, situationOf } from './commands.ts';
import { executeOn, loadReview, writeResults } from './store.ts';

/** Gives the last use of each of these items that has one, by the item's id. */
export type FindLastUses = (
  situation: Situation,
  items: ListedItem[],
) => Promise<ReadonlyMap<string, string>>;

export interface Signing {
  /** From `confirmationOf`, as the reviewer was shown it. */
  confirm?: string;
  findLastUses: FindLastUses;
  findNames: FindNames;
  recall: Recall;
}

/** With the longest names and reasons, this many still fit in one append. */
const REVOCATIONS_PER_APPEND = 50;
const EVENTS_PER_READ = 1000;

/** Stands for exactly these revocations. */
export function confirmationOf(revocations: Standing[]): string {
  const hash = createHash('sha256');
  for (const { item, change } of revocations) hash.update(`${item.id} ${markOf(change)}\n`);
  return hash.digest('hex');
}

/** The command id of every revocation that a review carries out, in whichever try. */
function revocationsId(reviewId: string): string {
  return derivedId('review-revocations', reviewId);
}

async function startSigning(
  core: Core,
  review: HeldReview,
  confirm: string | undefined,
  cause: Cause,
): Promise<HeldReview> {
  const accessRevision = (await core.log.lastEvent(ACCESS_STREAM))?.revision ?? NO_STREAM;
  const facts = await situationOf(core, review);
  const isAsShown = (revocations: Standing[]): boolean =>
    confirm === undefined || confirm === confirmationOf(revocations);
  const command = { userId: cause.actor.id, facts, accessRevision, isAsShown };
  return executeOn(core, review.id, { type: 'StartSigning', ...command }, cause);
}

async function carryOut(
  core: Core,
  situation: Situation,
  findNames: FindNames,
  { actor }: Cause,
): Promise<void> {
  const { id, name: reviewName } = situation.review;
  const all = standingsOf(situation)
    .filter(isToRevoke)
    .map(({ item, change, decided }): Revocation => {
      return { item, change, reason: decided?.reason ?? null };
    });
  const names = await findNames(all.map(({ item }) => item));
  const cause = { ...causedBy(actor), commandId: revocationsId(id) };
  for (let start = 0; start < all.length; start += REVOCATIONS_PER_APPEND) {
    const revocations = all.slice(start, start + REVOCATIONS_PER_APPEND);
    const command = { signerId: actor.id, reviewName, revocations, names, at: isoNow(core.clock) };
    await core.access.execute(reviewRevocationDecider, command, cause);
  }
}

/** The `keyOf` of each access that the log shows this review to have ended. */
async function revokedBy({ journal }: Core, review: HeldReview): Promise<Set<string>> {
  const commandId = revocationsId(review.id);
  const keys = new Set<string>();
  let from = (review.signing?.accessRevision ?? NO_STREAM) + 1;
  for (; ; from += EVENTS_PER_READ) {
    const events = await journal.read<AccessEvent>(ACCESS_STREAM, { from, limit: EVENTS_PER_READ });
    for (const event of events) {
      const isEnd = event.type === 'AccessRevoked' || event.type === 'GroupLeft';
      if (isEnd && event.commandId === commandId) keys.add(keyOf(event.data));
    }
    if (events.length < EVENTS_PER_READ) return keys;
  }
}

function resultOf(standing: Standing, revoked: Set<string>): Omit<ItemResult, 'lastUsedAt'> {
  const { item, change, decided } = standing;
  if (isToRevoke(standing)) throw new Error(`The revocation of item ${item.id} was not made`);
  if (decided?.decision === 'revoke' && revoked.has(keyOf(item)))
    return { itemId: item.id, outcome: 'revoked', change: decided.change };
  if (change === null || change.kind === 'replaced')
    return { itemId: item.id, outcome: 'kept', change };
  return { itemId: item.id, outcome: change.kind, change };
}

/** The outcomes are what the `access` stream shows now, and not what was meant to happen. */
async function finishSigning(
  core: Core,
  review: HeldReview,
  lastUses: ReadonlyMap<string, string>,
  cause: Cause,
): Promise<HeldReview> {
  const situation = await situationOf(core, review);
  const standings = standingsOf(situation);
  checkAllDecided(standings);
  const revoked = await revokedBy(core, review);
  const results = standings.map((standing) => ({
    ...resultOf(standing, revoked),
    lastUsedAt: lastUses.get(standing.item.id) ?? null,
  }));
  const outcomes: Record<Outcome, number> = { kept: 0, revoked: 0, ended: 0, expired: 0 };
  for (const { outcome } of results) outcomes[outcome] += 1;

  const command = {
    type: 'FinishSigning',
    userId: cause.actor.id,
    decisions: review.decisions,
    outcomes,
    notCovered: notCoveredBy(situation.list, situation, review.folder?.id ?? null),
    listId: await writeResults(core, review.id, results, cause),
  } as const;
  return executeOn(core, review.id, command, cause);
}

/** Gives a signed review its seal, unless it has one. */
export async function sealReview(
  core: Core,
  id: string,
  sealing: { recall: Recall; cause: Cause },
): Promise<HeldReview> {
  const review = await loadReview(core, id);
  if (review.status !== 'signed' || review.seal) return review;
  const seal = await sealLog(core, sealing);
  if (!seal) throw new Error('The log could not be sealed');
  return executeOn(core, id, { type: 'NoteSeal', seal }, sealing.cause);
}

export async function signReviewOf(
  core: Core,
  shown: HeldReview,
  { confirm, findLastUses, findNames, recall }: Signing,
  cause: Cause,
): Promise<HeldReview> {
  const review = await startSigning(core, shown, confirm, cause);
  // Under the request's own cause, a later step would pass for a repeat of the first.
  const later = causedBy(cause.actor);
  if (review.status === 'signing') {
    checkConfirmed(cause.actor.id, review);
    const situation = await situationOf(core, review);
    const lastUses = await findLastUses(situation, situation.list.items);
    await carryOut(core, situation, findNames, later);
    await finishSigning(core, review, lastUses, later);
  }
  const sealed = await sealReview(core, review.id, { recall, cause: later });
  noteWritten(cause, later.written);
  return sealed;
}
