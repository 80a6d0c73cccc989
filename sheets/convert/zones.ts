import { IANAZone } from 'luxon';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

export function offsetMinutes(offset: string): number {
  const minutes = Number(offset.slice(1, 3)) * 60 + Number(offset.slice(4));
  return offset.startsWith('-') ? -minutes : minutes;
}

/**
 * The offsets, in minutes, that a wall-clock time can have in a zone: none when the clocks skip it,
 * and two when they repeat it.
 */
export function offsetFinder(timeZone: string): (date: string, time: string) => number[] {
  const zone = IANAZone.create(timeZone);
  const nearDay = new Map<string, number[]>();
  return (date, time) => {
    let near = nearDay.get(date);
    if (!near) {
      const midnight = Date.parse(date);
      near = [...new Set([zone.offset(midnight - DAY_MS), zone.offset(midnight + 2 * DAY_MS)])];
      nearDay.set(date, near);
    }
    if (near.length === 1) return near;
    const wall = Date.parse(`${date}T${time.slice(0, 8)}Z`);
    return near.filter((offset) => zone.offset(wall - offset * MINUTE_MS) === offset);
  };
}
