import type { Condition, Query, Scalar } from '../../adapters/read-store/port.ts';
import { wordsOf } from '../../contracts/search.ts';

export const NOT_DELETED: Condition = { op: 'eq', field: 'deleted', value: false };

/** Each field equals its value, or one of a list. `undefined` asks nothing of that field. */
export function matching(
  fields: Record<string, Scalar | readonly string[] | undefined>,
): Condition[] {
  return Object.entries(fields).flatMap(([field, value]): Condition[] => {
    if (value === undefined) return [];
    const isList = typeof value === 'object' && value !== null;
    return isList ? among(field, value) : [{ op: 'eq', field, value }];
  });
}

/** The field holds every word of `q`. */
export function searching(q: string | undefined, field = 'search'): Condition[] {
  return wordsOf(q).map((value) => ({ op: 'contains', field, value }));
}

/** The field is one of the ids that the caller may see. `null` means all. */
export function among(field: string, ids: readonly string[] | null): Condition[] {
  if (!ids) return [];
  const [value] = ids;
  // A list of one is asked as its value, which lets a store page on an index without sorting.
  const isSingle = ids.length === 1 && value !== undefined;
  return [isSingle ? { op: 'eq', field, value } : { op: 'in', field, values: ids }];
}

/** Whoever may see this many reports finds some of the company's latest records among them. */
export const MANY_IDS = 100;

/**
 * Like `among`, for the latest few records of an index on other fields. Inside `any`, a long list is
 * checked on that index's records, where a store would otherwise look up each id.
 */
export function amongLatest(field: string, ids: readonly string[] | null): Condition[] {
  const conditions = among(field, ids);
  return ids && ids.length >= MANY_IDS ? [{ op: 'any', of: conditions }] : conditions;
}

/** Both ends count. */
export function between(
  field: string,
  from: string | undefined,
  to: string | undefined,
): Condition[] {
  return [
    ...(from ? [{ op: 'gte', field, value: from } as const] : []),
    ...(to ? [{ op: 'lte', field, value: to } as const] : []),
  ];
}

export type Page = Required<Pick<Query, 'offset' | 'limit' | 'sort'>>;
