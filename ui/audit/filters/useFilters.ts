import { useMatch, useSearchParams } from 'react-router';
import { accessFilterOf, subjectOf } from '../subjects.ts';
import { type Period, resolveMoment, resolvePeriod } from '../time.ts';
import { useZone, ZONE_PARAMETER } from '../zone.ts';

export interface Filters {
  /** Empty when it is not set. */
  get: (name: string) => string;
  set: (changes: Record<string, string>) => void;
  clear: () => void;
  isEmpty: boolean;
  zone: string;
  resource: { resourceType?: string; resourceId?: string };
  personId: string | undefined;
  /** The person or group, and the resource or folder, for the lists of access. */
  accessFilter: Record<string, string | undefined>;
  /** `undefined` is now. */
  at: string | undefined;
  period: Partial<Period>;
}

/** The tab that is open, such as `access`. */
export function useViewName(): string {
  return useMatch('/audit/:view/*')?.params.view ?? '';
}

/** Changes filters in the address, from the first page, and adds the zone of its dates. */
export function useSetFilters(): Filters['set'] {
  const zone = useZone();
  const [, setSearch] = useSearchParams();
  return (changes) => {
    // The router's copy lags behind a change that was made a moment ago.
    const next = new URLSearchParams(location.search);
    if (!next.get(ZONE_PARAMETER)) next.set(ZONE_PARAMETER, zone);
    next.delete('page');
    for (const [name, value] of Object.entries(changes)) {
      if (value === '') next.delete(name);
      else next.set(name, value);
    }
    setSearch(next, { replace: true });
  };
}

/** A view's filters live in the address, so that a finding can be bookmarked or passed on. */
export function useFilters(): Filters {
  const zone = useZone();
  const [search, setSearch] = useSearchParams();
  const set = useSetFilters();
  const get = (name: string): string => search.get(name) ?? '';

  const [person, resource] = [subjectOf(get('person')), subjectOf(get('resource'))];
  return {
    get,
    set,
    clear: () => setSearch({ [ZONE_PARAMETER]: zone }, { replace: true }),
    isEmpty: [...search.keys()].every((name) => name === ZONE_PARAMETER),
    zone,
    resource: { resourceType: resource?.type, resourceId: resource?.id },
    personId: person?.id,
    accessFilter: { ...accessFilterOf(person), ...accessFilterOf(resource) },
    at: resolveMoment(get('at'), zone),
    period: resolvePeriod(get('from'), get('to'), zone),
  };
}
