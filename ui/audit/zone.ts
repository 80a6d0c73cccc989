import { useSearchParams } from 'react-router';
import { withQuery } from '../api/request.ts';

export const READERS_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A date means another instant in each zone, so the address holds the zone beside the filters. */
export const ZONE_PARAMETER = 'timeZone';

/** The time zone in which every audit view reads and shows dates. */
export function useZone(): string {
  return useSearchParams()[0].get(ZONE_PARAMETER) || READERS_ZONE;
}

/** For a link to another audit view, which keeps the zone. */
export function useZonedPath(): (path: string) => string {
  const zone = useSearchParams()[0].get(ZONE_PARAMETER);
  return (path) => withQuery(path, { [ZONE_PARAMETER]: zone });
}
