// Fetches a section of a stored result, page by page.
import { useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { GridQuery } from '../../../contracts/grid.ts';
import { DEFAULT_PAGE_SIZE } from '../../../contracts/limits.ts';
import type { LineView, SectionView } from '../../../contracts/views.ts';
import type { ApiError } from '../../api/api-error.ts';
import { request, withQuery } from '../../api/request.ts';
import { type Place, placed } from './lines.ts';

/** A page that is scrolled past sooner than this is never asked for. */
const PASSING_MS = 60;
/** How long a page is kept once it is far from sight. */
const KEPT_MS = 5000;

/** A section below /api, and how it is sorted and filtered. */
export interface Source {
  path: string;
  query: GridQuery;
}

export function addressOf({ path, query: { sort, filter } }: Source): string {
  return withQuery(path, { sort, filter });
}

export function fetchRows(
  source: Source,
  [first, last]: [number, number],
  signal: AbortSignal,
): Promise<SectionView> {
  const path = withQuery(addressOf(source), { range: [first, last] });
  // Millions of rows may take longer to sort than a request is usually given.
  const isSlow = Boolean(source.query.sort ?? source.query.filter);
  return request('GET', path, undefined, { signal, isSlow });
}

function fetchPage(source: Source, page: number, signal: AbortSignal): Promise<SectionView> {
  const first = page * DEFAULT_PAGE_SIZE;
  return fetchRows(source, [first, first + DEFAULT_PAGE_SIZE - 1], signal);
}

/** The section with its first rows. */
export function useFirstPage(
  source: Source,
  enabled = true,
): UseQueryResult<SectionView, ApiError> {
  return useQuery<SectionView, ApiError>({
    queryKey: ['section', addressOf(source)],
    queryFn: ({ signal }) => fetchPage(source, 0, signal),
    enabled,
    // A stored result never changes.
    staleTime: Infinity,
    gcTime: KEPT_MS,
  });
}

type Placed = [Place, LineView][];

interface Pages {
  pages: Placed[];
  failed: UseQueryResult<Placed>[];
}

function combine(results: UseQueryResult<Placed>[]): Pages {
  return {
    pages: results.flatMap(({ data }) => (data ? [data] : [])),
    failed: results.filter(({ data, error }) => error && !data),
  };
}

export interface HeldLines {
  lines: ReadonlyMap<Place, LineView>;
  error: Error | null;
  retry: () => void;
}

/** The first page's lines, and those of the pages around the rows from `first` to `last`. */
export function useLines(
  source: Source,
  table: { lines: LineView[]; rowCount: number } | null,
  [first, last]: [Place, Place],
): HeldLines {
  const pageOf = (place: Place): number => Math.floor(place / DEFAULT_PAGE_SIZE);
  const from = Math.max(1, pageOf(first) - 1);
  const to = Math.min(pageOf(last) + 1, pageOf((table?.rowCount ?? 0) - 1));
  const wanted = Array.from({ length: Math.max(0, to - from + 1) }, (_, at) => from + at);
  const { pages, failed } = useQueries({
    queries: wanted.map((page) => ({
      queryKey: ['section', addressOf(source), page],
      async queryFn({ signal }: { signal: AbortSignal }): Promise<Placed> {
        await new Promise((resolve) => setTimeout(resolve, PASSING_MS));
        signal.throwIfAborted();
        const view = await fetchPage(source, page, signal);
        return placed(view.table?.lines ?? [], page * DEFAULT_PAGE_SIZE);
      },
      staleTime: Infinity,
      gcTime: KEPT_MS,
    })),
    combine,
  });
  const firstLines = table?.lines;
  const lines = useMemo(
    () => new Map([...placed(firstLines ?? [], 0), ...pages.flat()]),
    [firstLines, pages],
  );
  return {
    lines,
    error: failed[0]?.error ?? null,
    retry: () => failed.forEach(({ refetch }) => void refetch()),
  };
}
