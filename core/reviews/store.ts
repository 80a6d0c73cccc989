// Reads and writes a review's streams. Each process keeps the recent ones in memory, so that a
// request reads only the events that are new. Losing them changes no answer.
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { notFound } from '../../contracts/errors.ts';
import { isId } from '../../contracts/fields.ts';
import {
  type ItemResult,
  type ListedItem,
  MAX_REVIEW_ITEMS,
  type ReviewEvent,
} from '../../contracts/reviews.ts';
import { indexed, type ItemList } from '../../domain/review-items.ts';
import {
  type HeldReview,
  type OwnEvent,
  reviewFold,
  type ReviewHead,
  reviewStream,
  type Signature,
} from '../../domain/review-state.ts';
import { type ReviewCommand, reviewDecider } from '../../domain/reviews.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { EMPTY, type Tip } from '../journal/envelope.ts';
import type { Journal } from '../journal/journal.ts';
import type { Prepared, Stream } from '../journal/stream.ts';

type Log = Pick<Core, 'journal'>;
type Results = ReadonlyMap<string, ItemResult>;

interface Recent {
  streams: LRUCache<string, Stream<HeldReview | null, OwnEvent>>;
  /** These two are read by their key, once for all who ask meanwhile. A list never changes. */
  items: LRUCache<string, ItemList>;
  results: LRUCache<string, Results>;
}

/** An append holds 1 MiB, and a store may give many events in one read. */
const CHUNK_BYTES = 100 * 1024;
const EXPIRY = { ttl: 10 * 60_000, ttlAutopurge: true, updateAgeOnGet: true };
const LISTS = { ...EXPIRY, maxSize: 2 * (MAX_REVIEW_ITEMS + 1), ignoreFetchAbort: true };

const recents = new WeakMap<Journal, Recent>();

function listStream(listId: string): string {
  return `reviewlist-${listId}`;
}

function newRecent(journal: Journal): Recent {
  const read = (listId: string): Promise<ReviewEvent[]> =>
    journal.read<ReviewEvent>(listStream(listId));
  return {
    streams: new LRUCache({ ...EXPIRY, max: 20 }),
    items: new LRUCache({
      ...LISTS,
      sizeCalculation: ({ items }) => items.length + 1,
      async fetchMethod(listId) {
        const events = await read(listId);
        return indexed(
          events.flatMap((each) => (each.type === 'ReviewItemsListed' ? each.data.items : [])),
        );
      },
    }),
    results: new LRUCache({
      ...LISTS,
      sizeCalculation: ({ size }) => size + 1,
      async fetchMethod(listId) {
        const events = await read(listId);
        const results = events.flatMap((each) =>
          each.type === 'ReviewResultsListed' ? each.data.results : [],
        );
        return new Map(results.map((result) => [result.itemId, result]));
      },
    }),
  };
}

function recentOf({ journal }: Log): Recent {
  const recent = recents.get(journal) ?? newRecent(journal);
  recents.set(journal, recent);
  return recent;
}

/** An id that names no review takes no room. */
async function withStream<T>(
  core: Log,
  id: string,
  work: (stream: Stream<HeldReview | null, OwnEvent>) => Promise<T>,
): Promise<T> {
  const { streams } = recentOf(core);
  const stream = streams.get(id) ?? core.journal.open(reviewStream(id), reviewFold);
  try {
    return await work(stream);
  } finally {
    if (stream.known.state) streams.set(id, stream);
  }
}

export async function loadReview(core: Log, id: string): Promise<HeldReview> {
  const review = isId(id) ? await withStream(core, id, (stream) => stream.refresh()) : null;
  if (!review) throw notFound('Review');
  return review;
}

export async function executeOn(
  core: Log,
  id: string,
  command: Prepared<ReviewCommand>,
  cause: Cause,
): Promise<HeldReview> {
  const { state } = await withStream(core, id, (stream) =>
    stream.execute(reviewDecider, command, cause),
  );
  if (!state) throw notFound('Review');
  return state;
}

/** A review must never be shown or signed with some of its items missing. */
function checkWhole(count: number, { id, itemCount }: ReviewHead): void {
  if (count !== itemCount)
    throw new Error(`The log holds ${count} of the ${itemCount} items of review ${id}`);
}

export async function loadItems(core: Log, review: ReviewHead): Promise<ItemList> {
  const list = await recentOf(core).items.forceFetch(review.listId);
  checkWhole(list.items.length, review);
  return list;
}

/** By the items' ids. */
export async function loadResults(
  core: Log,
  review: ReviewHead,
  { listId }: Signature,
): Promise<Results> {
  const results = await recentOf(core).results.forceFetch(listId);
  checkWhole(results.size, review);
  return results;
}

function* chunksOf<T>(entries: T[]): Generator<T[]> {
  let chunk: T[] = [];
  let bytes = 0;
  for (const entry of entries) {
    chunk.push(entry);
    bytes += Buffer.byteLength(JSON.stringify(entry));
    if (bytes < CHUNK_BYTES) continue;
    yield chunk;
    [chunk, bytes] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}

/** Each try has a new stream, so a list that a crash cut off is never named by any review. */
async function writeList<T>(
  { journal }: Log,
  entries: T[],
  eventOf: (chunk: T[]) => ReviewEvent,
  cause: Cause,
): Promise<string> {
  const listId = randomUUID();
  let tip: Tip = EMPTY;
  for (const chunk of chunksOf(entries)) {
    const [written] = await journal.append(listStream(listId), tip, [eventOf(chunk)], cause);
    tip = written ?? tip;
  }
  return listId;
}

/** Gives the list's id. */
export function writeItems(
  core: Log,
  reviewId: string,
  all: ListedItem[],
  cause: Cause,
): Promise<string> {
  const eventOf = (items: ListedItem[]): ReviewEvent => {
    return { type: 'ReviewItemsListed', data: { reviewId, items } };
  };
  return writeList(core, all, eventOf, cause);
}

/** Gives the list's id. */
export function writeResults(
  core: Log,
  reviewId: string,
  all: ItemResult[],
  cause: Cause,
): Promise<string> {
  const eventOf = (results: ItemResult[]): ReviewEvent => {
    return { type: 'ReviewResultsListed', data: { reviewId, results } };
  };
  return writeList(core, all, eventOf, cause);
}
