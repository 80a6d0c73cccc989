// Selecting cells with the mouse.
import type { Spot } from './selection.ts';

/** The share of the pointer's distance from the area that it scrolls by in each frame. */
const SPEED = 0.4;

export function spotOf(target: EventTarget | null): Spot | null {
  const cell = target instanceof Element ? target.closest('td') : null;
  const place = cell?.parentElement?.dataset.place;
  return cell && place !== undefined ? { place: Number(place), column: cell.cellIndex } : null;
}

/** Tells each cell that the pointer comes to until its button is let go, and scrolls if it leaves the area. */
export function followDrag(area: HTMLElement, onSpot: (spot: Spot) => void): void {
  const ended = new AbortController();
  const { signal } = ended;
  let pointer: { x: number; y: number } | undefined;
  let last = '';

  function tellSpot(): { x: number; y: number } {
    if (!pointer) return { x: 0, y: 0 };
    const { left, top } = area.getBoundingClientRect();
    const head = area.querySelector('thead')?.offsetHeight ?? 0;
    const x = Math.min(Math.max(pointer.x, left + 2), left + area.clientWidth - 2);
    const bottom = Math.min(top + area.clientHeight, window.innerHeight) - 2;
    // The total lies over the rows, and joins the selection only once they have all passed.
    const hasMore = area.scrollTop + area.clientHeight < area.scrollHeight - 1;
    const foot = hasMore ? (area.querySelector('tfoot')?.offsetHeight ?? 0) : 0;
    const y = Math.min(Math.max(pointer.y, top + head + 2), bottom - foot);
    const under = document.elementFromPoint(x, y);
    const spot = area.contains(under) ? spotOf(under) : null;
    if (spot && JSON.stringify(spot) !== last) {
      last = JSON.stringify(spot);
      onSpot(spot);
    }
    return { x: pointer.x - x, y: pointer.y - y };
  }
  function scrollOn(): void {
    if (signal.aborted || !area.isConnected) return;
    const beyond = tellSpot();
    if (beyond.x || beyond.y) area.scrollBy(beyond.x * SPEED, beyond.y * SPEED);
    requestAnimationFrame(scrollOn);
  }
  function onMove({ clientX, clientY, buttons }: MouseEvent): void {
    if (buttons === 0) return ended.abort();
    pointer = { x: clientX, y: clientY };
    tellSpot();
  }

  window.addEventListener('mousemove', onMove, { signal });
  window.addEventListener('mouseup', () => ended.abort(), { signal });
  requestAnimationFrame(scrollOn);
}
