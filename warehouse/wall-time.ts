import { DateTime } from 'luxon';

const MINUTE_LENGTH = '2026-03-04 09:05'.length;
const MAX_REMEMBERED = 50_000;

/** Moves a canonical datetime from one zone's clock to another's. What is no datetime is kept. */
export function wallTimeShifter(from: string, to: string): (text: string) => string {
  // Asking for a zone's offset is slow, and offsets are whole minutes.
  const minutes = new Map<string, string>();
  return (text) => {
    const minute = text.slice(0, MINUTE_LENGTH);
    let shifted = minutes.get(minute);
    if (shifted === undefined) {
      const time = DateTime.fromSQL(minute, { zone: from }).setZone(to);
      shifted = time.toISO()?.slice(0, MINUTE_LENGTH).replace('T', ' ') ?? minute;
      if (minutes.size >= MAX_REMEMBERED) minutes.clear();
      minutes.set(minute, shifted);
    }
    return shifted + text.slice(MINUTE_LENGTH);
  };
}

/** `09:05:00.250000` becomes `09:05:00.25`, and `09:05:00.000` becomes `09:05:00`. */
export function trimFraction(datetime: string): string {
  return datetime.includes('.') ? datetime.replace(/\.?0*$/, '') : datetime;
}
