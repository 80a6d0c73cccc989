import type { Account } from '../../../domain/accounts.ts';
import { folded, wordsOf } from '../../engine/projection.ts';
import type { PastResource } from './facts.ts';
import type { AccessHistory } from './history.ts';
import {
  type Holding,
  type HoldingFilter,
  holdingOf,
  matcher,
  namesOf,
  textOf,
} from './holding.ts';
import { accountKind, mailingsOf, pairKey, resourceKind } from './intervals.ts';
import {
  countIn,
  type Listing,
  listingIn,
  type Selection,
  selectionOf,
  type Spans,
} from './spans.ts';
import { entryIn } from './timeline.ts';

/** What held at an instant, in kinds that are fine enough for a filter to treat each as one. */
export interface Selected {
  accounts: Selection<Account>;
  resources: Selection<PastResource>;
  admins: Selection<Account>;
  uploads: Selection<PastResource>;
  granted: Selection<Holding>;
  mailed: Selection<Holding>;
  /** The kind of an account in `accounts`. */
  kindOf(account: Account): string;
}

function grantsNamed({ past }: AccessHistory, filter: HoldingFilter): string[] | undefined {
  const ofUser = (userId: string): string[] =>
    [...(past.grants.get(userId)?.keys() ?? [])].map((id) => pairKey(userId, id));
  const onResource = (resourceId: string): string[] =>
    [...(past.grantees.get(resourceId) ?? [])].map((id) => pairKey(id, resourceId));
  return filter.userId?.flatMap(ofUser) ?? filter.resourceId?.flatMap(onResource);
}

export function select(history: AccessHistory, at: string, filter: HoldingFilter): Selected {
  const { past, intervals } = history;
  const { userId, resourceId } = filter;
  const time = Date.parse(at);
  const words = wordsOf(filter.q);

  function among<T>(
    spans: Spans<T>,
    owners: string[] | undefined,
    kindOf: (value: T) => string,
  ): Selection<T> {
    if (owners) return selectionOf(spans.ownedAt(owners, time), kindOf);
    const all = spans.at(time);
    return words.length > 0 ? selectionOf([...all.values()], kindOf) : all;
  }

  const wordsIn = (text: string): string => words.map((word) => text.includes(word)).join();
  const kindOf = (account: Account): string =>
    accountKind(account) + (words.length > 0 ? wordsIn(textOf(account)) : '');
  const kindOfResource = (resource: PastResource): string =>
    resourceKind(resource) + wordsIn(folded(resource.name));
  const itself = (holding: Holding): string => namesOf(holding).id;

  const mailings = resourceId ?? userId?.flatMap((id) => mailingsOf(past, id));
  return {
    accounts: among(intervals.accounts, userId, kindOf),
    resources: among(intervals.resources, resourceId, kindOfResource),
    admins: among(intervals.admins, userId, kindOf),
    uploads: among(intervals.uploads, resourceId, kindOfResource),
    granted: among(intervals.granted, grantsNamed(history, filter), itself),
    mailed: among(intervals.mailed, mailings, itself),
    kindOf,
  };
}

type Test = (holding: Holding) => boolean;

/** Access that needs no grant: accounts times resources, less the pairs where a grant gives it. */
function impliedRows(selected: Selected, at: string, matches: Test): Listing<Holding> {
  const { accounts, resources, granted, kindOf } = selected;
  const implied = (account: Account | null, resource: PastResource): Holding | null => {
    const holding = holdingOf(account, resource, null, at);
    return holding && matches(holding) ? holding : null;
  };
  const displaces = ({ account, resource }: Holding): boolean =>
    implied(account, resource) !== null;
  const reachOf = (account: Account): number =>
    countIn(resources, (resource) => implied(account, resource) !== null);
  const pairs = accounts.kinds.reduce((sum, { sample, count }) => sum + count * reachOf(sample), 0);
  const displaced = countIn(granted, displaces);

  function displacedByUser(): Map<string, Set<string>> {
    const byUser = new Map<string, Set<string>>();
    for (const holding of displaced > 0 ? granted.values() : []) {
      if (!holding.account || !displaces(holding)) continue;
      entryIn(byUser, holding.account.id, () => new Set()).add(holding.resource.id);
    }
    return byUser;
  }

  function* from(offset: number): Generator<Holding> {
    const holes = displacedByUser();
    const reaches = new Map<string, number>();
    let skip = offset;
    for (const account of accounts.values()) {
      const own = holes.get(account.id);
      let left = entryIn(reaches, kindOf(account), () => reachOf(account)) - (own?.size ?? 0);
      if (skip >= left) {
        skip -= left;
        continue;
      }
      for (const resource of resources.values()) {
        const holding = !own?.has(resource.id) && implied(account, resource);
        if (!holding) continue;
        if (skip > 0) skip -= 1;
        else yield holding;
        if (--left === 0) break;
      }
    }
  }

  return { total: pairs - displaced, from };
}

/** Who could do what at an instant: by grant, as an admin, through open uploads, and by mail. */
export function accessAt(
  history: AccessHistory,
  at: string,
  filter: HoldingFilter,
): Listing<Holding> {
  const selected = select(history, at, filter);
  const matches = matcher(filter);
  const ofAdmins = { ...selected, accounts: selected.admins };
  const onUploads = { ...selected, resources: selected.uploads };
  const parts = [
    listingIn(selected.granted, matches),
    impliedRows(ofAdmins, at, (holding) => holding.via === 'admin' && matches(holding)),
    impliedRows(onUploads, at, (holding) => holding.via === 'open' && matches(holding)),
    listingIn(selected.mailed, matches),
  ];
  return {
    total: parts.reduce((sum, { total }) => sum + total, 0),
    *from(offset) {
      let skip = offset;
      for (const part of parts) {
        if (skip < part.total) yield* part.from(skip);
        skip = Math.max(0, skip - part.total);
      }
    },
  };
}
