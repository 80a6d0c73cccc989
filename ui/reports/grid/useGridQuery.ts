import { useMemo } from 'react';
import { useLocation, useNavigate } from 'react-router';
import type { GridQuery } from '../../../contracts/grid.ts';
import { type AddressedQuery, readQuery, withGridQuery } from './address.ts';

export interface GridAddress extends AddressedQuery {
  setQuery: (query: GridQuery) => void;
}

/** A section's sort and filter. Changing them adds nothing to the browser's history. */
export function useGridQuery(section: number): GridAddress {
  const { pathname, search, hash, state } = useLocation();
  const navigate = useNavigate();
  const addressed = useMemo(() => readQuery(search, section), [search, section]);
  function setQuery(query: GridQuery): void {
    const to = { pathname, search: withGridQuery(search, section, query), hash };
    void navigate(to, { replace: true, state });
  }
  return { ...addressed, setQuery };
}
