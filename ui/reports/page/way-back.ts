// The catalogue's search and folder go along in the history entry of a report's page.
import { useLocation } from 'react-router';

const CATALOGUE = '/instant-reports';

/** The catalogue's address as it is now, or as it was when this page was opened from it. */
export function useCatalogueAddress(): string {
  const { pathname, search, state } = useLocation();
  return pathname === CATALOGUE ? pathname + search : (state?.catalogue ?? CATALOGUE);
}

export function useWayBack(): { to: string; label: string } {
  return { to: useCatalogueAddress(), label: 'Instant Reports' };
}
