// Between a zone's days and times, and instants. A day is held as midnight UTC.
import { DateTime } from 'luxon';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

export function localDay(at: string, zone: string): DateTime {
  const { year, month, day } = DateTime.fromISO(at, { zone });
  return DateTime.utc(year, month, day);
}

/** A skipped time moves forward by the gap, and a repeated one counts the first time. */
export function instantOn(
  { year, month, day }: DateTime,
  hour: number,
  minute: number,
  zone: string,
): number {
  const local = DateTime.fromObject({ year, month, day, hour, minute }, { zone });
  return Math.min(...local.getPossibleOffsets().map((reading) => reading.toMillis()));
}

export interface InHour {
  at: number;
  /** When the hour that holds `at` began on the zone's clock. */
  hourStart: number;
}

/** That minute of each of the day's `hours`, in order. A clock change can make two of them one. */
export function hourlyOn(day: DateTime, hours: number[], minute: number, zone: string): InHour[] {
  const midnight = instantOn(day, 0, 0, zone);
  // Asking the zone is slow, and is needed only on the day of a clock change.
  const isPlain = instantOn(day.plus({ days: 1 }), 0, 0, zone) - midnight === 24 * HOUR_MS;
  const times = hours.map((hour) => {
    const at = isPlain
      ? midnight + hour * HOUR_MS + minute * MINUTE_MS
      : instantOn(day, hour, minute, zone);
    const shown = isPlain ? minute : DateTime.fromMillis(at, { zone }).minute;
    return { at, hourStart: at - shown * MINUTE_MS };
  });
  return times.sort((a, b) => a.at - b.at);
}
