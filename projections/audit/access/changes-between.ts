import type { AccessChange } from '../../../contracts/audit.ts';
import type { Found } from '../../engine/read-models.ts';
import { feed } from '../feed.ts';
import type { Reading } from '../reading.ts';
import { changesOf, type HoldingChange } from './changes.ts';
import { type HoldingFilter, namesOf } from './holding.ts';
import type { Past } from './past.ts';
import { inOrder } from './timeline.ts';

export interface ChangeQuery {
  from?: string;
  to?: string;
  filter: HoldingFilter & { change?: AccessChange['change'][] };
  newestFirst: boolean;
}

const TURN_MS = 5;

function changeOf({ before, after }: HoldingChange): AccessChange['change'] {
  if (!before) return 'gained';
  return after ? 'changed' : 'lost';
}

/** The changes from one instant to another, both included, in batches with pauses between. */
export async function* changesBetween(
  past: Past,
  { end, at: present }: Reading,
  { from = '', to, filter, newestFirst }: ChangeQuery,
): AsyncGenerator<HoldingChange[]> {
  const moments = past.moments
    .filter(({ at }) => at >= from && (!to || at <= to))
    // An expiry that is still to come is not yet a change.
    .filter(({ at, position, expiryOf }) => (expiryOf ? at <= present : position <= end))
    .sort(inOrder);
  if (newestFirst) moments.reverse();

  const changesAt = changesOf(past, end, filter);
  let batch: HoldingChange[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const moment of moments) {
    for (const change of changesAt(moment)) {
      if (filter.change?.includes(changeOf(change)) ?? true) batch.push(change);
    }
    if (performance.now() < turnEnds) continue;
    yield batch;
    await new Promise(setImmediate);
    batch = [];
    turnEnds = performance.now() + TURN_MS;
  }
  yield batch;
}

/** Gives each change the event that caused it, in the feed's words. */
export async function withCauses(
  { read }: Reading,
  changes: HoldingChange[],
): Promise<AccessChange[]> {
  const causeOf = ({ moment }: HoldingChange): string => moment.expiryOf ?? moment.position;
  const records = await read((models) => models.get(feed, [...new Set(changes.map(causeOf))]));
  const causes = new Map(records.map((record) => [record.id, record]));
  return changes.map((change) => {
    const { moment, holding, before, after } = change;
    const cause = causes.get(causeOf(change));
    if (!cause) throw new Error(`The feed lacks the event at ${causeOf(change)}`);
    const { eventId: id, type, at, actor, summary, reason } = cause;
    const names = namesOf(holding);
    return {
      ...names,
      id: `${id}/${moment.expiryOf ? 'expiry' : names.id}`,
      at: moment.at,
      change: changeOf(change),
      before: before?.level ?? null,
      after: after?.level ?? null,
      via: holding.via,
      event: { id, type, at, actor, summary, reason },
    };
  });
}

export async function pageOfChanges(
  past: Past,
  reading: Reading,
  query: ChangeQuery,
  { offset, limit }: { offset: number; limit: number },
): Promise<Found<AccessChange>> {
  const shown: HoldingChange[] = [];
  let total = 0;
  for await (const batch of changesBetween(past, reading, query)) {
    shown.push(...batch.slice(Math.max(0, offset - total), Math.max(0, offset + limit - total)));
    total += batch.length;
  }
  return { items: await withCauses(reading, shown), total };
}
