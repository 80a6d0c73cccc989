// A rectangle of selected cells, and how keys move its corner.
import type { Place } from './lines.ts';

export interface Spot {
  place: Place;
  column: number;
}

export interface Selection {
  anchor: Spot;
  /** The corner that moves. */
  active: Spot;
  /** Every cell, with the headings and the total. */
  isAll?: boolean;
}

/** Includes its ends. */
export interface Bounds {
  top: Place;
  bottom: Place;
  left: number;
  right: number;
  hasHeadings: boolean;
}

export function boundsOf(
  { anchor, active, isAll }: Selection,
  size: { rowCount: number; columnCount: number },
): Bounds {
  if (isAll)
    return {
      top: 0,
      bottom: size.rowCount,
      left: 0,
      right: size.columnCount - 1,
      hasHeadings: true,
    };
  return {
    top: Math.min(anchor.place, active.place),
    bottom: Math.max(anchor.place, active.place),
    left: Math.min(anchor.column, active.column),
    right: Math.max(anchor.column, active.column),
    hasHeadings: false,
  };
}

/** How many rows it has, without subtotals and the total. */
export function rowsWithin({ top, bottom }: Bounds, rowCount: number): number {
  return Math.max(0, Math.min(Math.floor(bottom), rowCount - 1) - Math.ceil(top) + 1);
}

/** By how many lines and columns a key moves. An endless move stops at the table's edge. */
export function moveOf(
  key: string,
  isToEdge: boolean,
  linesInSight: number,
): [lines: number, columns: number] | undefined {
  const step = isToEdge ? Infinity : 1;
  const moves: Record<string, [number, number]> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    Home: [isToEdge ? -Infinity : 0, -Infinity],
    End: [isToEdge ? Infinity : 0, Infinity],
    // With Ctrl, these change the browser's tab.
    ...(!isToEdge && { PageUp: [-linesInSight, 0], PageDown: [linesInSight, 0] }),
  };
  return moves[key];
}
