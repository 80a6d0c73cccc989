import { type RefObject, useEffect } from 'react';
import { LINE_HEIGHT } from './scroll-scale.ts';

/** With less of the table in the window, the total would cover the few rows that are. */
const LEAST_IN_WINDOW = 5 * LINE_HEIGHT;

/** Sets `--cut-off` to the height of the area below the window's edge, by which the total is lifted. */
export function useTotalInWindow(areaRef: RefObject<HTMLElement | null>, isWanted: boolean): void {
  useEffect(() => {
    const area = areaRef.current;
    const foot = area?.querySelector('tfoot');
    if (!area || !foot || !isWanted) return undefined;
    const lift = (): void => {
      const inWindow = window.innerHeight - area.getBoundingClientRect().top - area.clientTop;
      const cutOff = inWindow < LEAST_IN_WINDOW ? 0 : Math.max(0, area.clientHeight - inWindow);
      foot.style.setProperty('--cut-off', `${cutOff}px`);
    };
    // The area also moves when something above it grows.
    const observer = new ResizeObserver(lift);
    observer.observe(document.body);
    window.addEventListener('scroll', lift, { passive: true });
    window.addEventListener('resize', lift);
    return () => {
      observer.disconnect();
      window.removeEventListener('scroll', lift);
      window.removeEventListener('resize', lift);
    };
  }, [areaRef, isWanted]);
}
