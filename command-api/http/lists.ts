import type { Context } from 'koa';
import { z } from 'zod';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../contracts/limits.ts';
import type { Page } from '../../projections/engine/conditions.ts';
import { folded, wordsOf } from '../../contracts/search.ts';
import type { Found } from '../../projections/engine/read-models.ts';

/** A filter's value, or a list of them. */
export function oneOrMany<T extends z.ZodType<string>>(value: T): z.ZodType<z.infer<T>[]> {
  return z.preprocess(
    (given) => (Array.isArray(given) ? given : [given]),
    z.array(value).max(MAX_PAGE_SIZE),
  );
}

export const filterText = z.string().max(300);

/** A query parameter that holds JSON, as `ra-data-simple-rest` sends them. */
export function json<T extends z.ZodType>(schema: T): z.ZodType<z.infer<T>> {
  return z.preprocess((text, context) => {
    try {
      return JSON.parse(String(text));
    } catch {
      context.addIssue({ code: 'custom', params: { cause: 'must be JSON' } });
    }
  }, schema) as z.ZodType<z.infer<T>>;
}

const index = z.number().int().nonnegative();

/** `[first, last]`, both counted from 0. A longer page than the limit is cut, as the answer shows. */
export const range = json(
  z
    .tuple([index, index])
    .refine(([first, last]) => first <= last, {
      params: { cause: 'must not end before it starts' },
    })
    .transform(([first, last]) => ({
      offset: first,
      limit: Math.min(last - first + 1, MAX_PAGE_SIZE),
    })),
).default({ offset: 0, limit: DEFAULT_PAGE_SIZE });

const commonFilter = { q: filterText, id: oneOrMany(filterText) };

/** For `sorts`: fields that are sorted by under their own names. */
export function sortsBy(...fields: string[]): Record<string, string> {
  return Object.fromEntries(fields.map((field) => [field, field]));
}

export interface ListQuery<Filter> {
  filter: Partial<Filter & { q: string; id: string[] }>;
  page: Page;
  /** The request has a `sort`. Otherwise `page` has the list's default. */
  isSortChosen?: boolean;
}

/**
 * A list's `filter`, `range` and `sort`. `sorts` gives the stored field behind each name, and its
 * first entry is the default. An unknown filter is refused, since ignoring it would answer wrongly.
 */
export function listQuery<
  Filter extends z.ZodRawShape,
  More extends z.ZodRawShape = Record<never, never>,
>(spec: {
  filter: Filter;
  sorts: Record<string, string>;
  newestFirst?: boolean;
  /** Further query parameters. */
  more?: More;
}): z.ZodType<ListQuery<z.infer<z.ZodObject<Filter>>> & z.infer<z.ZodObject<More>>> {
  const sorts: Record<string, string> = { ...spec.sorts, id: spec.sorts.id ?? 'id' };
  const names = Object.keys(sorts);
  const order = z
    .string()
    .toUpperCase()
    .pipe(z.enum(['ASC', 'DESC']));
  const schema = z
    .object({
      ...(spec.more as object),
      filter: json(z.strictObject({ ...commonFilter, ...spec.filter }).partial()).optional(),
      range,
      sort: json(z.tuple([z.enum(names), order])).optional(),
    })
    .transform(({ filter = {}, range: window, sort, ...more }) => {
      const [name = 'id', direction] = sort ?? [names[0], spec.newestFirst ? 'DESC' : 'ASC'];
      return {
        ...more,
        filter,
        isSortChosen: sort !== undefined,
        page: { ...window, sort: { field: sorts[name], direction: direction.toLowerCase() } },
      };
    });
  return schema as z.ZodType as z.ZodType<
    ListQuery<z.infer<z.ZodObject<Filter>>> & z.infer<z.ZodObject<More>>
  >;
}

const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

/** The first `count` in order, without sorting all the others. */
function firstInOrder<T>(items: T[], count: number, compare: (a: T, b: T) => number): T[] {
  let first: T[] = [];
  let last: T | undefined;
  for (const item of items) {
    if (last !== undefined && compare(item, last) >= 0) continue;
    if (first.push(item) < 2 * count) continue;
    first = first.sort(compare).slice(0, count);
    last = first.at(-1);
  }
  return first.sort(compare).slice(0, count);
}

/** Searches, sorts and pages a list that is in memory already. */
export function pageOf<T extends { id: string }>(
  all: T[],
  { filter, page }: ListQuery<unknown>,
  searched: (item: T) => string[],
): Found<T> {
  const { sort, offset, limit } = page;
  const words = wordsOf(filter.q);
  const keyOf = (item: T): string => String(item[sort.field as keyof T] ?? '');
  const matches = all
    .filter((item) => filter.id?.includes(item.id) ?? true)
    .filter((item) => words.every((word) => folded(...searched(item)).includes(word)));
  const sign = sort.direction === 'desc' ? -1 : 1;
  if (sign < 0) matches.reverse();
  const compare = (a: T, b: T): number => sign * NATURAL_ORDER.compare(keyOf(a), keyOf(b));
  return {
    items: firstInOrder(matches, offset + limit, compare).slice(offset),
    total: matches.length,
  };
}

export function setContentRange(
  ctx: Context,
  name: string,
  offset: number,
  { items, total }: Found<unknown>,
): void {
  const shown = items.length > 0 ? `${offset}-${offset + items.length - 1}` : '*';
  ctx.set('Content-Range', `${name} ${shown}/${total}`);
}

/** Answers one page of a list. */
export function listAnswer<T>(
  { ctx, query }: { ctx: Context; query: { page: Pick<Page, 'offset'> } },
  name: string,
  found: Found<T>,
): Record<string, T[] | number> {
  setContentRange(ctx, name, query.page.offset, found);
  return { [name]: found.items, total: found.total };
}
