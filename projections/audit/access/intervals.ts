import { may, type Person } from '../../../contracts/access.ts';
import { identityKey } from '../../../contracts/users.ts';
import type { Account } from '../../../domain/accounts.ts';
import type { PastResource } from './facts.ts';
import { type Holding, holdingOf, recipientsIn } from './holding.ts';
import type { Moment, Past } from './past.ts';
import { createSpans, type Span, type Spans, spansBetween } from './spans.ts';
import { stateAt, type Timeline } from './timeline.ts';

/**
 * From when to when everything held. What admins and open uploads give is in none of these: it
 * follows from the kinds of account and resource, and so is never stored pair by pair.
 */
export interface Intervals {
  accounts: Spans<Account>;
  resources: Spans<PastResource>;
  /** Those of the two above that give access without a grant, so that they need no search. */
  admins: Spans<Account>;
  uploads: Spans<PastResource>;
  /** By `pairKey`: the times when a grant was what gave the access. */
  granted: Spans<Holding>;
  /** By report. */
  mailed: Spans<Holding>;
}

/** The policy treats all accounts of one kind alike. A new field of `Person` must be added here. */
export function accountKind({ role, isActive, isAuditor }: Account): string {
  return Object.values({ role, isActive, isAuditor } satisfies Required<Person>).join(' ');
}

export function resourceKind({ type, restricted }: PastResource): string {
  return `${type} ${restricted}`;
}

function holdingKind({ account, resource, level }: Holding): string {
  return `${level} ${resourceKind(resource)} ${account && accountKind(account)}`;
}

export function pairKey(userId: string, resourceId: string): string {
  return `${userId}/${resourceId}`;
}

export function emptyIntervals(): Intervals {
  return {
    accounts: createSpans(accountKind),
    resources: createSpans(resourceKind),
    admins: createSpans(accountKind),
    uploads: createSpans(resourceKind),
    granted: createSpans(holdingKind),
    mailed: createSpans(holdingKind),
  };
}

function instantsOf(...timelines: (Timeline<unknown> | undefined)[]): string[] {
  return timelines.flatMap((timeline) => timeline?.map(({ at }) => at) ?? []);
}

function ownSpans<T>(timeline: Timeline<T> | undefined): Span<T>[] {
  return spansBetween(instantsOf(timeline), (at) => {
    const value = stateAt(timeline, at);
    return value ? [value] : [];
  });
}

function grantedSpans(past: Past, userId: string, resourceId: string): Span<Holding>[] {
  const account = past.accounts.get(userId);
  const resource = past.resources.get(resourceId);
  const grant = past.grants.get(userId)?.get(resourceId) ?? [];
  const expiries = grant.flatMap(({ value }) => value?.expiresAt ?? []);
  return spansBetween([...instantsOf(account, resource, grant), ...expiries], (at) => {
    const holding = holdingOf(stateAt(account, at), stateAt(resource, at), stateAt(grant, at), at);
    return holding?.via === 'grant' ? [holding] : [];
  });
}

function mailedSpans(past: Past, reportId: string): Span<Holding>[] {
  const report = past.resources.get(reportId) ?? [];
  const addresses = new Set(report.flatMap(({ value }) => value?.recipients ?? []));
  const ownSteps = instantsOf(report);
  // Address by address, so that one account's change does not cut the spans of all the others.
  return [...addresses].flatMap((address) => {
    const owners = [...(past.owners.get(identityKey(address)) ?? [])];
    const instants = [...ownSteps, ...instantsOf(...owners.map((id) => past.accounts.get(id)))];
    return spansBetween(instants, (at) => {
      const resource = stateAt(report, at);
      if (!resource?.recipients.includes(address)) return [];
      return recipientsIn(past, resource, [address], (timeline) => stateAt(timeline, at));
    });
  });
}

/** The reports that were ever sent to an address that this user ever had. */
export function mailingsOf(past: Past, userId: string): string[] {
  const emails = new Set(past.accounts.get(userId)?.flatMap(({ value }) => value?.email ?? []));
  return [...emails].flatMap((email) => [...(past.mailings.get(identityKey(email)) ?? [])]);
}

/** Works out again the spans that these moments bear on, whatever their order in time. */
export function updateIntervals(intervals: Intervals, past: Past, moments: Moment[]): void {
  const pairs = new Map<string, [string, string]>();
  const reports = new Set<string>();
  const addPair = (...pair: [string, string]): unknown => pairs.set(pairKey(...pair), pair);

  // New owners come first and in the order of the log, so that every server pages alike.
  for (const { userId, resourceId } of moments) {
    if (userId && resourceId) addPair(userId, resourceId);
    else if (resourceId) reports.add(resourceId);
  }
  for (const resourceId of reports) {
    const spans = ownSpans(past.resources.get(resourceId));
    intervals.resources.set(resourceId, spans);
    if (past.uploads.has(resourceId)) intervals.uploads.set(resourceId, spans);
    for (const userId of past.grantees.get(resourceId) ?? []) addPair(userId, resourceId);
  }
  const users = moments.flatMap(({ userId, resourceId }) => (userId && !resourceId ? userId : []));
  for (const userId of new Set(users)) {
    const spans = ownSpans(past.accounts.get(userId));
    intervals.accounts.set(userId, spans);
    intervals.admins.set(
      userId,
      spans.filter(({ value }) => may(value, 'seeEverything')),
    );
    for (const resourceId of past.grants.get(userId)?.keys() ?? []) addPair(userId, resourceId);
    for (const reportId of mailingsOf(past, userId)) reports.add(reportId);
  }

  for (const [key, pair] of pairs) intervals.granted.set(key, grantedSpans(past, ...pair));
  for (const reportId of reports) intervals.mailed.set(reportId, mailedSpans(past, reportId));
}
