import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import { DEFAULT_PAGE_SIZE } from '../../../contracts/limits.ts';
import { lineAt, placeAt, type Subtotals } from './lines.ts';
import {
  LINE_HEIGHT,
  MAX_DRAWN_HEIGHT,
  type Offsets,
  scrollFor,
  topAfter,
} from './scroll-scale.ts';
import { useStateOf } from './useStateOf.ts';

/** The area may be no higher than this many lines. */
export const MOST_IN_SIGHT = 28;
/** Lines that are drawn on each side of those, since the browser scrolls ahead of the script. */
const SPARE = 16;
/** The drawn lines change by this many at a time. */
const STRIDE = 4;
const REST_MS = 200;

export interface LineWindow {
  /** The lines to draw, without `end`, and the heights of the gaps around them. */
  start: number;
  end: number;
  above: number;
  below: number;
  /** Scrolls as little as brings the line into sight. */
  reveal: (line: number) => void;
  /** Scrolls the line to the top. */
  startAt: (line: number) => void;
  /** The lines that are whole between the head and the total. */
  inSight: () => { first: number; count: number };
}

interface Table {
  /** Another one starts at the top. */
  source: unknown;
  rowCount: number;
  subtotals: Subtotals;
}

function bodyHeightOf(area: HTMLElement): number {
  const fixed = [...area.querySelectorAll<HTMLElement>('thead, tfoot')];
  return fixed.reduce((left, { offsetHeight }) => left - offsetHeight, area.clientHeight);
}

/** Which of a table's lines to draw in a scrolling area, and where. */
export function useLineWindow(
  areaRef: RefObject<HTMLElement | null>,
  { source, rowCount, subtotals }: Table,
): LineWindow {
  const lineCount = rowCount + subtotals.length;
  const drawnHeight = Math.min(lineCount * LINE_HEIGHT, MAX_DRAWN_HEIGHT);
  const [line, setLine] = useStateOf(source, 0);
  /** By how much the rows are ahead of the scroll bar. */
  const [lead, setLead] = useStateOf(source, 0);
  const position = useRef({ scroll: 0, top: 0, isAtEnd: false });
  const laidOut = useRef({ source, subtotals });

  function extentOf({ scrollHeight, clientHeight }: HTMLElement): Offsets {
    const scroll = scrollHeight - clientHeight;
    return { scroll, top: scroll + lineCount * LINE_HEIGHT - drawnHeight };
  }
  function show(area: HTMLElement, top: number): void {
    const scroll = area.scrollTop;
    position.current = { scroll, top, isAtEnd: top > 0 && top >= extentOf(area).top - 1 };
    setLine(Math.floor(top / LINE_HEIGHT / STRIDE) * STRIDE);
    setLead(Math.round(top - scroll));
  }
  function moveTo(area: HTMLElement, wanted: number): void {
    const extent = extentOf(area);
    const top = Math.max(0, Math.min(wanted, extent.top));
    const scroll = scrollFor(top, extent);
    if (Math.abs(scroll - area.scrollTop) >= 1) area.scrollTop = scroll;
    show(area, top);
  }

  const follow = useEffectEvent((area: HTMLElement) => {
    if (area.scrollTop === position.current.scroll) return;
    show(area, topAfter(position.current, area.scrollTop, extentOf(area)));
  });
  // Steps take the scroll bar further than the rows. Putting it back at once would stop a fling.
  const alignScrollBar = useEffectEvent((area: HTMLElement) => moveTo(area, position.current.top));
  useEffect(() => {
    const area = areaRef.current;
    if (!area) return undefined;
    let rest: ReturnType<typeof setTimeout> | undefined;
    const onScroll = (): void => {
      flushSync(() => follow(area));
      clearTimeout(rest);
      rest = setTimeout(() => flushSync(() => alignScrollBar(area)), REST_MS);
    };
    area.addEventListener('scroll', onScroll, { passive: true });
    return () => {
      area.removeEventListener('scroll', onScroll);
      clearTimeout(rest);
    };
  }, [areaRef]);

  // Subtotals that have become known must not move the rows that are in sight.
  useLayoutEffect(() => {
    const [area, before] = [areaRef.current, laidOut.current];
    laidOut.current = { source, subtotals };
    if (!area) return;
    const { top, isAtEnd } = position.current;
    if (before.source !== source) moveTo(area, 0);
    else if (before.subtotals !== subtotals) {
      const first = Math.floor(top / LINE_HEIGHT);
      const added = lineAt(subtotals, placeAt(before.subtotals, first)) - first;
      const moved = top + added * LINE_HEIGHT;
      if (isAtEnd) moveTo(area, Infinity);
      else if (added > 0) moveTo(area, moved);
    }
  });

  function reveal(wanted: number): void {
    const area = areaRef.current;
    if (!area) return;
    const least = (wanted + 1) * LINE_HEIGHT - bodyHeightOf(area);
    moveTo(area, Math.min(Math.max(position.current.top, least), wanted * LINE_HEIGHT));
  }
  function startAt(first: number): void {
    if (areaRef.current) moveTo(areaRef.current, first * LINE_HEIGHT);
  }
  function inSight(): { first: number; count: number } {
    const height = areaRef.current ? bodyHeightOf(areaRef.current) : 0;
    return {
      first: Math.ceil(position.current.top / LINE_HEIGHT),
      count: Math.max(1, Math.floor(height / LINE_HEIGHT)),
    };
  }

  // A short table is drawn whole, so that the browser can find in it and print it.
  if (rowCount <= DEFAULT_PAGE_SIZE)
    return { start: 0, end: lineCount, above: 0, below: 0, reveal, startAt, inSight };
  const start = Math.max(0, line - SPARE, Math.ceil(lead / LINE_HEIGHT));
  const fitting = Math.floor((drawnHeight + lead) / LINE_HEIGHT);
  const end = Math.min(lineCount, line + STRIDE + MOST_IN_SIGHT + SPARE, fitting + 1);
  const above = start * LINE_HEIGHT - lead;
  const below = Math.max(0, drawnHeight - above - (end - start) * LINE_HEIGHT);
  return { start, end, above, below, reveal, startAt, inSight };
}
