import type { Period } from '../../contracts/schedule.ts';

const day = { day: 'numeric', month: 'short', year: 'numeric' } as const;
const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

const STEPS = [
  { unit: 'day', ms: 86_400_000 },
  { unit: 'hour', ms: 3_600_000 },
  { unit: 'minute', ms: 60_000 },
] as const;

/** An instant in `zone` or the reader's, or a plain `YYYY-MM-DD`, which no zone may shift. */
export function formatDate(value: string, zone?: string): string {
  const timeZone = value.includes('T') ? zone : 'UTC';
  return new Date(value).toLocaleDateString(undefined, { ...day, timeZone });
}

/** A run without dates has `null` for both. */
export type RunDates = Record<keyof Period, string | null>;

/** Empty for a run without dates. */
export function formatPeriod({ startDate, endDate }: RunDates): string {
  if (!startDate || !endDate) return '';
  if (startDate === endDate) return formatDate(startDate);
  return `${formatDate(startDate)} – ${formatDate(endDate)}`;
}

/** In the reader's time zone, unless another is given, which is then named. */
export function formatDateTime(instant: string, timeZone?: string): string {
  const zone = timeZone ? ({ timeZone, timeZoneName: 'short' } as const) : {};
  return new Date(instant).toLocaleString(undefined, { ...day, ...time, ...zone });
}

export function formatTimestamp(instant: string): string {
  return new Date(instant).toLocaleString(undefined, { ...day, ...time, second: '2-digit' });
}

/** "5 minutes ago", "in 3 days". */
export function formatRelative(instant: string): string {
  const ahead = Date.parse(instant) - Date.now();
  const step = STEPS.find(({ ms }) => Math.abs(ahead) >= ms);
  if (!step) return ahead > 5000 ? 'in under a minute' : 'just now';
  return new Intl.RelativeTimeFormat('en').format(Math.round(ahead / step.ms), step.unit);
}

export function formatNumber(value: number): string {
  return value.toLocaleString();
}

/** "1 report", "1,200 reports". */
export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** "Ann, Bob and 3 more". */
export function formatSome(names: string[], most: number): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${formatNumber(names.length - most)} more` : shown;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

export function formatMilliseconds(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
