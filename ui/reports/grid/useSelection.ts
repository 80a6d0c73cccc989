import type { FocusEvent, KeyboardEvent, MouseEvent, RefObject } from 'react';
import { followDrag, spotOf } from './drag.ts';
import { lineAt, placeAt, type Subtotals } from './lines.ts';
import { type Bounds, boundsOf, moveOf, type Selection, type Spot } from './selection.ts';
import type { LineWindow } from './useLineWindow.ts';
import { useStateOf } from './useStateOf.ts';

interface Table {
  /** Another one has nothing selected. */
  source: unknown;
  rowCount: number;
  columnCount: number;
  hasTotal: boolean;
  subtotals: Subtotals;
}

export interface Selecting {
  active: Spot | null;
  bounds: Bounds | null;
  selectAll: () => void;
  /** For the table's element. */
  handlers: {
    onFocus: (event: FocusEvent<HTMLElement>) => void;
    onMouseDown: (event: MouseEvent<HTMLElement>) => void;
    onKeyDown: (event: KeyboardEvent<HTMLElement>) => void;
  };
}

/** Whether Ctrl or Cmd is held with this letter's key, also on a keyboard of another script. */
export function isShortcut(event: KeyboardEvent, letter: string): boolean {
  const typed = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace(/^Key/, '');
  const isHeld = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  return isHeld && typed.toLowerCase() === letter;
}

function revealColumn(area: HTMLElement, column: number): void {
  const headers = area.querySelectorAll('th');
  const [first, wanted] = [headers[0], headers[column]];
  if (!first || !wanted) return;
  if (column === 0) return void (area.scrollLeft = 0);
  const pinned = getComputedStyle(first).left === '0px' ? first.offsetWidth : 0;
  const least = wanted.offsetLeft + wanted.offsetWidth - area.clientWidth;
  area.scrollLeft = Math.min(Math.max(area.scrollLeft, least), wanted.offsetLeft - pinned);
}

function within(value: number, most: number): number {
  return Math.max(0, Math.min(value, most));
}

/** Selects cells by mouse and keyboard, as a spreadsheet does. */
export function useSelection(
  areaRef: RefObject<HTMLElement | null>,
  table: Table,
  { reveal, inSight }: LineWindow,
): Selecting {
  const { source, rowCount, columnCount, hasTotal, subtotals } = table;
  const [selection, setSelection] = useStateOf<Selection | null>(source, null);
  const firstInSight = (): Spot => ({ place: placeAt(subtotals, inSight().first), column: 0 });

  function select(active: Spot, isExtending: boolean): void {
    setSelection((held) => ({ anchor: isExtending && held ? held.anchor : active, active }));
  }
  function selectAll(): void {
    const active = selection?.active ?? firstInSight();
    setSelection({ anchor: active, active, isAll: true });
    areaRef.current?.querySelector('table')?.focus({ preventScroll: true });
  }
  function move([lines, columns]: [number, number], isExtending: boolean): void {
    const from = selection?.active ?? firstInSight();
    const lastInBody = rowCount + subtotals.length - 1;
    // A jump ends on the last row, and only a step goes on to the total.
    const last = hasTotal && Math.abs(lines) <= 1 ? lastInBody + 1 : lastInBody;
    const line = within(lineAt(subtotals, from.place) + lines, last);
    const column = within(from.column + columns, columnCount - 1);
    select({ place: placeAt(subtotals, line), column }, isExtending);
    reveal(Math.min(line, lastInBody));
    if (!areaRef.current) return;
    revealColumn(areaRef.current, column);
    areaRef.current.scrollIntoView({ block: 'nearest' });
  }

  function onFocus({ target, currentTarget }: FocusEvent<HTMLElement>): void {
    const isByKeyboard = target === currentTarget && target.matches(':focus-visible');
    if (isByKeyboard && !selection && rowCount > 0) select(firstInSight(), false);
  }
  function onMouseDown(event: MouseEvent<HTMLElement>): void {
    const spot = spotOf(event.target);
    if (!spot || event.button !== 0 || !areaRef.current) return;
    if ((event.target as Element).closest('a')) return;
    event.preventDefault();
    window.getSelection()?.removeAllRanges();
    event.currentTarget.focus({ preventScroll: true });
    const anchor = event.shiftKey && selection ? selection.anchor : spot;
    setSelection({ anchor, active: spot });
    followDrag(areaRef.current, (next) => select(next, true));
  }
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget || event.altKey || rowCount === 0) return;
    const step = moveOf(event.key, event.ctrlKey || event.metaKey, inSight().count);
    if (step) move(step, event.shiftKey);
    else if (isShortcut(event, 'a')) selectAll();
    else if (event.key === 'Escape' && selection) setSelection(null);
    else return;
    event.preventDefault();
  }

  return {
    active: selection?.active ?? null,
    bounds: selection && boundsOf(selection, table),
    selectAll,
    handlers: { onFocus, onMouseDown, onKeyDown },
  };
}
