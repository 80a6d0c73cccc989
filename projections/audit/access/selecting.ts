import type { Account } from '../../../domain/access.ts';
import { folded, wordsOf } from '../../engine/projection.ts';
import type { PastResource } from './facts.ts';
import type { AccessHistory } from './history.ts';
import { type Holding, type HoldingFilter, namesOf, textOf } from './holding.ts';
import { accountKind, mailingsOf, pairKey, resourceKind } from './intervals.ts';
import { type Selection, selectionOf, type Spans } from './spans.ts';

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
