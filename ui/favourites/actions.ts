import type { FavouriteState } from '../../contracts/favourites.ts';
import { request } from '../api/request.ts';

/** The data provider's methods for favourites. */
export const favouriteActions = {
  setFavourite: (id: string, isFavourite: boolean): Promise<FavouriteState> =>
    request(isFavourite ? 'PUT' : 'DELETE', `/favourites/${encodeURIComponent(id)}`),
};
