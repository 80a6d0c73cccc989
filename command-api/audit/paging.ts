import { auditMessages } from '../../contracts/audit.ts';
import { invalid } from '../../contracts/errors.ts';
import type { Listing } from '../../projections/audit/access/listing.ts';
import type { Page } from '../../projections/engine/conditions.ts';

const MOST_SORTED = 100_000;
const BATCH = 2000;

const collator = new Intl.Collator('en', { numeric: true });

/** Rows come in the order of `natural`, ascending. Any other order needs them all in memory. */
export function sorted<T>(listing: Listing<T>, sort: Page['sort'], natural: string): Listing<T> {
  const { field, direction } = sort;
  if (field === natural && direction === 'asc') return listing;
  if (listing.total > MOST_SORTED)
    throw invalid({ sort: auditMessages.tooManyToSort(MOST_SORTED) });
  const rows = [...listing.from(0)];
  const keyOf = (row: T): string => String(row[field as keyof T] ?? '');
  if (field !== natural) rows.sort((a, b) => collator.compare(keyOf(a), keyOf(b)));
  if (direction === 'desc') rows.reverse();
  return { total: rows.length, from: (offset) => rows.slice(offset) };
}

export function* inBatches<T>(rows: Iterable<T>, size = BATCH): Generator<T[], void> {
  let batch: T[] = [];
  for (const row of rows) {
    if (batch.push(row) < size) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

export function pageIn<T>(
  listing: Listing<T>,
  { offset, limit }: Page,
): { items: T[]; total: number } {
  const [items = []] = inBatches(listing.from(offset), limit);
  return { items, total: listing.total };
}
