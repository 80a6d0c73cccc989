import type { FavouriteEvent } from '../../../contracts/favourites.ts';
import { named, type Sentences } from './entry.ts';

export const favouriteSentences: Sentences<FavouriteEvent['type']> = {
  FavouriteAdded: ({ data }, who) => ({
    summary: `${who} added ${named(data)} to their favourites`,
    resource: data,
  }),

  FavouriteRemoved: ({ data }, who) => ({
    summary: data.toMakeRoom
      ? `A new favourite of ${who} took the place of ${named(data)}, which they could no longer see`
      : `${who} removed ${named(data)} from their favourites`,
    resource: data,
  }),
};
