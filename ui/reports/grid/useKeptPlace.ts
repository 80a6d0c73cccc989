import { type RefObject, useEffectEvent, useLayoutEffect } from 'react';
import { useLocation } from 'react-router';
import { placeAt, type Subtotals } from './lines.ts';
import type { LineWindow } from './useLineWindow.ts';

const MOST_KEPT = 50;

/** By history entry and table. */
const places = new Map<string, { row: number; left: number }>();

/** Gives what to call as a link is followed, so that Back finds the table where it was left. */
export function useKeptPlace(
  areaRef: RefObject<HTMLElement | null>,
  { source, subtotals }: { source: string | null; subtotals: Subtotals },
  { inSight, startAt }: LineWindow,
): () => void {
  const key = `${useLocation().key} ${source}`;
  const restore = useEffectEvent(() => {
    const kept = places.get(key);
    if (!kept || !areaRef.current) return;
    // No subtotal is known yet, so a row's number is its line's.
    startAt(kept.row);
    areaRef.current.scrollLeft = kept.left;
  });
  useLayoutEffect(() => restore(), [source]);

  return () => {
    const row = Math.ceil(placeAt(subtotals, inSight().first));
    places.set(key, { row, left: areaRef.current?.scrollLeft ?? 0 });
    const [oldest = ''] = places.keys();
    if (places.size > MOST_KEPT) places.delete(oldest);
  };
}
