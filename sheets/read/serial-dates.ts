export type Shows = 'date' | 'datetime' | 'time' | 'duration';

export interface SerialFormat {
  date1904: boolean;
  shows: Shows;
  showsFraction: boolean;
}

const DAY_MS = 86_400_000;
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
/** Excel counts a 29 February 1900 and LibreOffice does not, so they disagree on earlier days. */
const MARCH_1900 = 61;
const YEAR_10000 = Date.UTC(10_000, 0, 1);

const two = (value: number): string => (value < 10 ? `0${value}` : String(value));

/** A serial is a float, so 09:50 may be stored as 09:49:59.999. */
function milliseconds(digits: string, showsFraction: boolean): number {
  const exact = Number(digits) * DAY_MS;
  const second = Math.round(exact / 1000) * 1000;
  const decimals = digits.length - digits.indexOf('.') - 1;
  const noise = showsFraction ? 0.5 : Math.max(5, DAY_MS / 2 / 10 ** decimals);
  return Math.abs(exact - second) <= noise ? second : Math.round(exact);
}

function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const hours = Math.floor(seconds / 3600);
  const fraction = ms % 1000 === 0 ? '' : String((ms % 1000) / 1000).slice(1);
  return `${two(hours)}:${two(Math.floor(seconds / 60) % 60)}:${two(seconds % 60)}${fraction}`;
}

/** A spreadsheet's count of days as ISO text. A time that the format hides is kept. */
export function serialToText(digits: string, format: SerialFormat): string | undefined {
  const ms = milliseconds(digits, format.showsFraction);
  if (!(ms >= 0 && ms < Number.MAX_SAFE_INTEGER)) return undefined;
  if (format.shows === 'duration' || (format.shows === 'time' && ms < DAY_MS)) return clock(ms);
  if (!format.date1904 && ms < MARCH_1900 * DAY_MS) return undefined;
  const instant = (format.date1904 ? EPOCH_1904 : EPOCH_1900) + ms;
  if (instant >= YEAR_10000) return undefined;
  const day = new Date(instant);
  const date = `${day.getUTCFullYear()}-${two(day.getUTCMonth() + 1)}-${two(day.getUTCDate())}`;
  const time = ms % DAY_MS;
  return time === 0 && format.shows === 'date' ? date : `${date} ${clock(time)}`;
}

/** A date cell that is stored as ISO text has no zone, and may carry a serial's noise. */
export function isoCellText(stored: string): string {
  const text = stored.trim().replace(/^T|Z$/g, '');
  const [, date, second, fraction] = /^(?:(.{10})T)?(\d\d:\d\d:\d\d)(\.\d+)$/.exec(text) ?? [];
  const start = Date.parse(`${date ?? '1970-01-01'}T${second}Z`);
  if (fraction === undefined || Number.isNaN(start)) return text.replace('T', ' ');
  if (fraction.length <= '.000000'.length) return text.replace('T', ' ').replace(/\.?0*$/, '');
  const rounded = new Date(start + Math.round(Number(fraction) * 1000)).toISOString();
  return rounded
    .slice(date ? 0 : 11)
    .replace('T', ' ')
    .replace(/\.?0*Z$/, '');
}
