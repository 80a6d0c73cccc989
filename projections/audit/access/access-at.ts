import type { Account } from '../../../domain/access.ts';
import type { PastResource } from './facts.ts';
import type { AccessHistory } from './history.ts';
import { type Holding, type HoldingFilter, holdingOf, matcher } from './holding.ts';
import { select, type Selected } from './selecting.ts';
import { countIn, type Listing, listingIn } from './spans.ts';
import { entryIn } from './timeline.ts';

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
