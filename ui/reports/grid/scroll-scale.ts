// Browsers cap an element's height, so a long table is drawn shorter than it is. `scroll` is an offset
// in what is drawn, and `top` one in the table at its full height.

export const LINE_HEIGHT = 32;
/** Is below every browser's cap, also at five device pixels to one. */
export const MAX_DRAWN_HEIGHT = 3_200_000;
/** Near either end the two offsets move alike, so that a wheel reaches both ends together. */
const EDGE = 100_000;
/** A longer move comes from the scroll bar, and not from a wheel or a finger. */
const LONGEST_STEP = 3000;

/** A position, or as `extent` the furthest one. */
export interface Offsets {
  scroll: number;
  top: number;
}

function scaled(offset: number, from: number, to: number): number {
  if (from === to || offset <= EDGE) return offset;
  if (offset >= from - EDGE) return to - (from - offset);
  return EDGE + Math.round(((offset - EDGE) * (to - 2 * EDGE)) / (from - 2 * EDGE));
}

/** Where the scroll bar belongs. */
export function scrollFor(top: number, extent: Offsets): number {
  return scaled(top, extent.top, extent.scroll);
}

/** A step moves the rows by just as much. The scroll bar moves them in proportion. */
export function topAfter(before: Offsets, scroll: number, extent: Offsets): number {
  if (scroll <= 0) return 0;
  if (scroll >= extent.scroll - 1) return extent.top;
  const step = scroll - before.scroll;
  const top =
    Math.abs(step) > LONGEST_STEP ? scaled(scroll, extent.scroll, extent.top) : before.top + step;
  return Math.min(Math.max(top, 0), extent.top);
}
