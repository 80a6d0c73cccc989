import { LRUCache } from 'lru-cache';
import type { FavouriteEvent } from '../../contracts/favourites.ts';
import { type Favourites, favouritesDecider, favouritesStream } from '../../domain/favourites.ts';
import type { Asker } from '../access/resources.ts';
import type { Core } from '../core.ts';
import type { Journal } from '../journal/journal.ts';
import type { Stream } from '../journal/stream.ts';

type FavouritesStream = Stream<Favourites, FavouriteEvent>;
type Log = Pick<Core, 'journal'>;

const MOST_KEPT_OPEN = 500;

/** By user. Every list asks, and then reads only what is new. */
const keptOpen = new WeakMap<Journal, LRUCache<string, FavouritesStream>>();

export function streamOf({ journal }: Log, { account }: Asker): FavouritesStream {
  const streams = keptOpen.get(journal) ?? new LRUCache({ max: MOST_KEPT_OPEN });
  keptOpen.set(journal, streams);
  const stream =
    streams.get(account.id) ?? journal.open(favouritesStream(account.id), favouritesDecider);
  streams.set(account.id, stream);
  return stream;
}

/** From the log. Some may be deleted, or out of the person's sight. */
export function favouritesOf(core: Log, asker: Asker): Promise<Favourites> {
  return streamOf(core, asker).refresh();
}
