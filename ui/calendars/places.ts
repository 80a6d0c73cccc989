import type { CalendarDefinition, Place } from '../../contracts/calendars.ts';
import { useApi } from '../api/hooks.ts';

const COUNTRIES = '/admin/calendars/countries';

export interface Places {
  /** `undefined` until they are known. */
  all: Place[] | undefined;
  error: Error | null;
}

export function useCountries(enabled = true): Places {
  const options = { enabled, staleTime: Infinity };
  const { data, error } = useApi<{ countries: Place[] }>(COUNTRIES, options);
  return { all: data?.countries, error };
}

export function useRegions(country: string | null): Places {
  const options = { enabled: country !== null, staleTime: Infinity };
  const { data, error } = useApi<{ regions: Place[] }>(`${COUNTRIES}/${country}/regions`, options);
  return { all: data?.regions, error };
}

/** "Germany, Bayern". The codes stand in until the names have come. */
export function usePlaceName(calendar: Pick<CalendarDefinition, 'country' | 'region'>): string {
  const { country, region } = calendar;
  const nameIn = ({ all }: Places, code: string | null): string | null =>
    all?.find((place) => place.code === code)?.name ?? code;
  const countries = useCountries(country !== null);
  const regions = useRegions(region && country);
  return [nameIn(countries, country), nameIn(regions, region)].filter(Boolean).join(', ');
}
