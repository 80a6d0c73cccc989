// Whose access a move changes, worked out from the grants on the folders that it leaves and enters.
import type { Grant } from '../../contracts/grants.ts';
import { grouped } from './grouped.ts';

export interface Change {
  /** A user's or group's grant on a folder. */
  grant: Grant;
  /** On how many of the moved items it starts, or ceases, to count. */
  count: number;
}

export interface AccessChange {
  gains: Change[];
  losses: Change[];
}

/** The items that leave one folder, and the grants on that folder and above it. */
export interface Source {
  count: number;
  grants: Grant[];
}

function holderOf(grant: Grant): string {
  return grant.groupId ?? grant.userId ?? '';
}

/** On a folder, `execute` does not include `write`, which makes an author. Both include `read`. */
function covers(held: Grant, wanted: Grant): boolean {
  const hasLevel = wanted.accessLevel === 'read' || held.accessLevel === wanted.accessLevel;
  const lasts =
    held.expiresAt === null || (wanted.expiresAt !== null && wanted.expiresAt <= held.expiresAt);
  return hasLevel && lasts;
}

/** The live grants that give their holder something that none of `others` does. */
function beyond(grants: Grant[], others: Grant[]): Grant[] {
  const held = grouped(
    others.filter(({ expired }) => !expired),
    holderOf,
  );
  return grants.filter(
    (grant) => !grant.expired && !held.get(holderOf(grant))?.some((each) => covers(each, grant)),
  );
}

export function termsKey(grant: Grant): string {
  return [holderOf(grant), grant.accessLevel, grant.expiresAt].join(' ');
}

function holderName(grant: Grant): string {
  return grant.groupName ?? grant.userName ?? '';
}

/** One entry for each holder and terms, over all the sources. */
function tally(sources: Source[], changed: (source: Source) => Grant[]): Change[] {
  const changes = new Map<string, Change>();
  for (const source of sources) {
    const distinct = new Map(changed(source).map((grant) => [termsKey(grant), grant]));
    for (const [key, grant] of distinct) {
      changes.set(key, { grant, count: (changes.get(key)?.count ?? 0) + source.count });
    }
  }
  return [...changes.values()].sort((a, b) =>
    holderName(a.grant).localeCompare(holderName(b.grant)),
  );
}

export function accessChange(sources: Source[], destination: Grant[]): AccessChange {
  return {
    gains: tally(sources, ({ grants }) => beyond(destination, grants)),
    losses: tally(sources, ({ grants }) => beyond(grants, destination)),
  };
}

export function isSameChange(a: AccessChange, b: AccessChange): boolean {
  const keys = (changes: Change[]): string[] =>
    changes.map(({ grant, count }) => `${termsKey(grant)} ${count}`).sort();
  const summary = ({ gains, losses }: AccessChange): string =>
    JSON.stringify([keys(gains), keys(losses)]);
  return summary(a) === summary(b);
}
