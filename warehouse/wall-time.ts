import { DateTime } from 'luxon';

const DATETIME = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d)(:\d\d(?:\.\d+)?)(Z|[+-]\d\d:\d\d)?$/;
const MAX_REMEMBERED = 50_000;

/**
 * Converts a canonical datetime from one time zone to another. An offset at its end overrules
 * `from`. A value that is not a datetime is returned unchanged.
 */
export function wallTimeShifter(from: string, to: string): (text: string) => string {
  // Asking for a zone's offset is slow, and offsets are whole minutes.
  const minutes = new Map<string, string>();
  return (text) => {
    const [, date, minute, seconds, offset = ''] = DATETIME.exec(text) ?? [];
    if (!date) return text;
    const iso = `${date}T${minute}${offset}`;
    let shifted = minutes.get(iso);
    if (shifted === undefined) {
      const time = DateTime.fromISO(iso, { zone: from }).setZone(to).toISO();
      if (!time) return text;
      shifted = `${time.slice(0, 10)} ${time.slice(11, 16)}`;
      if (minutes.size >= MAX_REMEMBERED) minutes.clear();
      minutes.set(iso, shifted);
    }
    return shifted + seconds;
  };
}

/** `09:05:00.250000` becomes `09:05:00.25`, and `09:05:00.000` becomes `09:05:00`. */
export function trimFraction(datetime: string): string {
  return datetime.includes('.') ? datetime.replace(/\.?0*$/, '') : datetime;
}
