import { type FavouriteState, favouriteState } from '../../contracts/favourites.ts';
import {
  addFavourite,
  authoriseFavourite,
  authoriseRemoval,
  removeFavourite,
} from '../../core/favourites/commands.ts';
import { route, type Route } from '../http/route.ts';

export const favouriteRoutes: Route[] = [
  route('PUT /api/favourites/:id', {
    summary: "Add a report or an upload configuration to the caller's favourites",
    allow: {
      who: 'Whoever may see it',
      check: ({ api, caller, id }) => authoriseFavourite(api, caller, id),
    },
    answer: favouriteState,
    async handle({ api, caller, id, subject, cause }): Promise<FavouriteState> {
      await addFavourite(api, caller, subject, cause);
      return { id, resourceType: subject.resourceType, favourite: true };
    },
  }),

  route('DELETE /api/favourites/:id', {
    summary: "Remove a report or an upload configuration from the caller's favourites",
    allow: {
      who: 'Whoever may see it, or has it as a favourite',
      check: ({ api, caller, id }) => authoriseRemoval(api, caller, id),
    },
    answer: favouriteState,
    async handle({ api, caller, id, subject, cause }): Promise<FavouriteState> {
      await removeFavourite(api, caller, subject, cause);
      return { id, resourceType: subject.resourceType, favourite: false };
    },
  }),
];
