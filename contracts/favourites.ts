import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { resourceType } from './grants.ts';

/** For one person, of reports and upload configurations together. */
export const MAX_FAVOURITES = 200;
/** "Recently run" goes back this many reports of one kind. */
export const MAX_RECENTLY_RUN = 200;

export const favouriteMessages = {
  full: `You can have at most ${MAX_FAVOURITES} favourites. Remove one to add another.`,
};

const favourite = z.object({ resourceType, resourceId: z.string(), resourceName: z.string() });
export type Favourite = z.infer<typeof favourite>;

/** They are the favourites of the event's actor. */
export const favouriteEvents = {
  FavouriteAdded: favourite,
  /** `toMakeRoom`: it was deleted or out of their sight, and a new favourite took its place. */
  FavouriteRemoved: favourite.extend({ toMakeRoom: z.boolean() }),
};
export type FavouriteEvent = EventOf<typeof favouriteEvents>;

export const favouriteState = z.object({ id: z.string(), resourceType, favourite: z.boolean() });
export type FavouriteState = z.infer<typeof favouriteState>;
