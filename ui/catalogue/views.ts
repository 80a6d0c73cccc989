// All, Favourites and Recently run. The last two are filters of the list, and look in all folders.

type Filter = Record<string, unknown>;

export type View = 'all' | 'favourites' | 'recent';

const FILTERS: Record<View, Filter> = {
  all: {},
  favourites: { favourite: true },
  recent: { recentlyRun: true },
};

export function viewOf(filter: Filter): View {
  if (filter.favourite === true) return 'favourites';
  return filter.recentlyRun === true ? 'recent' : 'all';
}

export function inView(filter: Filter, view: View): Filter {
  return { ...filter, favourite: undefined, recentlyRun: undefined, ...FILTERS[view] };
}
