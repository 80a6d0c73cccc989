import { conflict } from '../contracts/errors.ts';
import {
  type Favourite,
  type FavouriteEvent,
  favouriteMessages,
  MAX_FAVOURITES,
} from '../contracts/favourites.ts';
import type { Decider } from './decider.ts';

/** One person's, by id and oldest first. Those that they cannot see stay: their access may return. */
export type Favourites = ReadonlyMap<string, Favourite>;

export type FavouriteCommand =
  /** `lostIds` are favourites that are deleted or out of their sight. */
  | { type: 'Add'; favourite: Favourite; lostIds: string[] }
  | { type: 'Remove'; favourite: Favourite };

export function favouritesStream(userId: string): string {
  return `favourites-${userId}`;
}

function makeRoom(favourites: Favourites, lostIds: string[]): FavouriteEvent[] {
  if (favourites.size < MAX_FAVOURITES) return [];
  const lost = [...favourites.values()].find(({ resourceId }) => lostIds.includes(resourceId));
  if (!lost) throw conflict('too_many_favourites', favouriteMessages.full);
  return [{ type: 'FavouriteRemoved', data: { ...lost, toMakeRoom: true } }];
}

function decide(command: FavouriteCommand, favourites: Favourites): FavouriteEvent[] {
  const { favourite } = command;
  const isHeld = favourites.has(favourite.resourceId);
  if (command.type === 'Remove')
    return isHeld ? [{ type: 'FavouriteRemoved', data: { ...favourite, toMakeRoom: false } }] : [];
  if (isHeld) return [];
  return [...makeRoom(favourites, command.lostIds), { type: 'FavouriteAdded', data: favourite }];
}

function evolve(favourites: Favourites, { type, data }: FavouriteEvent): Favourites {
  const next = new Map(favourites);
  if (type === 'FavouriteAdded') next.set(data.resourceId, data);
  else next.delete(data.resourceId);
  return next;
}

export const favouritesDecider: Decider<FavouriteCommand, Favourites, FavouriteEvent> = {
  initial: new Map(),
  decide,
  evolve,
};
