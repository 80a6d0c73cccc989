import type { Position } from '../../../adapters/event-log/port.ts';
import { may } from '../../../contracts/access.ts';
import type { Account } from '../../../domain/accounts.ts';
import type { PastResource } from './facts.ts';
import { type Holding, type HoldingFilter, holdingOf, matcher, recipientsIn } from './holding.ts';
import { accountKind, resourceKind } from './intervals.ts';
import type { Moment, Past } from './past.ts';
import { inOrder, type Timeline } from './timeline.ts';

export interface HoldingChange {
  moment: Moment;
  before: Holding | null;
  after: Holding | null;
  /** The one after, or the one that was lost. */
  holding: Holding;
}

/** The world just before a moment, or just after it. */
interface Side {
  at: string;
  stateOf<T>(timeline: Timeline<T> | undefined): T | null;
}

function sidesOf(moment: Moment, end: Position): [Side, Side] {
  const side = (at: string, latest: number): Side => ({
    at,
    stateOf: (timeline) =>
      timeline?.findLast((step) => step.position <= end && inOrder(step, moment) <= latest)
        ?.value ?? null,
  });
  const before = moment.expiryOf ? new Date(Date.parse(moment.at) - 1).toISOString() : moment.at;
  return [side(before, -1), side(moment.at, 0)];
}

/** The resources on which a change to this account can make a difference. */
function resourcesFor(past: Past, userId: string, states: (Account | null)[]): Iterable<string> {
  if (new Set(states.map((each) => each && accountKind(each))).size === 1) return [];
  if (states.some((each) => each && may(each, 'seeEverything'))) return past.resources.keys();
  return new Set([...(past.grants.get(userId)?.keys() ?? []), ...past.uploads]);
}

/** The users to whom a change to this resource can make a difference. */
function usersFor(
  past: Past,
  resourceId: string,
  states: (PastResource | null)[],
): Iterable<string> {
  if (new Set(states.map((each) => each && resourceKind(each))).size === 1) return [];
  if (past.uploads.has(resourceId)) return past.accounts.keys();
  return new Set([...(past.grantees.get(resourceId) ?? []), ...past.admins]);
}

function recipientChanges(past: Past, moment: Moment, sides: [Side, Side]): HoldingChange[] {
  const [before = [], after = []] = sides.map(({ stateOf }) => {
    const report = stateOf(past.resources.get(moment.resourceId ?? ''));
    return report ? recipientsIn(past, report, report.recipients, stateOf) : [];
  });
  const onlyIn = (these: Holding[], others: Holding[]): Holding[] => {
    const addresses = new Set(others.map(({ address }) => address?.toLowerCase()));
    return these.filter(({ address }) => !addresses.has(address?.toLowerCase()));
  };
  return [
    ...onlyIn(before, after).map((holding) => ({ moment, holding, before: holding, after: null })),
    ...onlyIn(after, before).map((holding) => ({ moment, holding, before: null, after: holding })),
  ];
}

/** Gives the changes that one moment made, as the log stood at `end`. */
export function changesOf(
  past: Past,
  end: Position,
  filter: HoldingFilter,
): (moment: Moment) => HoldingChange[] {
  const matches = matcher(filter);
  const onlyUsers = filter.userId && new Set(filter.userId);
  const onlyResources = filter.resourceId && new Set(filter.resourceId);

  function pairChange(
    moment: Moment,
    sides: Side[],
    userId: string,
    resourceId: string,
  ): HoldingChange[] {
    const account = past.accounts.get(userId);
    const resource = past.resources.get(resourceId);
    const grant = past.grants.get(userId)?.get(resourceId);
    const [before = null, after = null] = sides.map(({ at, stateOf }) =>
      holdingOf(stateOf(account), stateOf(resource), stateOf(grant), at),
    );
    const holding = after ?? before;
    if (!holding || (before?.level === after?.level && before?.via === after?.via)) return [];
    return [{ moment, before, after, holding }];
  }

  function allChanges(moment: Moment): HoldingChange[] {
    const { userId, resourceId, expiryOf } = moment;
    if (userId && onlyUsers?.has(userId) === false) return [];
    if (resourceId && onlyResources?.has(resourceId) === false) return [];
    const sides = sidesOf(moment, end);
    if (userId && resourceId) {
      const grant = past.grants.get(userId)?.get(resourceId);
      const expiring = grant?.find(({ position }) => position === expiryOf)?.value;
      if (expiryOf && sides[0].stateOf(grant) !== expiring) return [];
      return pairChange(moment, sides, userId, resourceId);
    }
    if (userId) {
      const states = sides.map(({ stateOf }) => stateOf(past.accounts.get(userId)));
      const ids = onlyResources ?? resourcesFor(past, userId, states);
      return [...ids].flatMap((id) => pairChange(moment, sides, userId, id));
    }
    if (!resourceId) return [];
    const states = sides.map(({ stateOf }) => stateOf(past.resources.get(resourceId)));
    const ids = onlyUsers ?? usersFor(past, resourceId, states);
    return [
      ...[...ids].flatMap((id) => pairChange(moment, sides, id, resourceId)),
      ...recipientChanges(past, moment, sides),
    ];
  }

  return (moment) => allChanges(moment).filter(({ holding }) => matches(holding));
}
