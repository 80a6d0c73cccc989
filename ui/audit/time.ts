import { DateTime } from 'luxon';
import { instantInput, isoDate } from '../../contracts/fields.ts';
import { formatDate } from '../components/format.ts';

export interface Period {
  from: string;
  to: string;
}

function inZone(instant: string, zone: string): DateTime {
  return DateTime.fromISO(instant, { zone, locale: 'en-US' });
}

function instantOf(time: DateTime): string {
  return time.toJSDate().toISOString();
}

export function formatMoment(instant: string, zone: string): string {
  return `${formatDate(instant, zone)}, ${timeIn(instant, zone)}`;
}

/** The server words instants in UTC, since it does not know the reader's zone. */
export function withMoments(sentence: string, zone: string): string {
  return sentence.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (text) =>
    instantInput.safeParse(text).success ? formatMoment(text, zone) : text,
  );
}

const SPAN_FORMATS = { day: 'd LLLL yyyy', month: 'LLLL yyyy', year: 'yyyy' };
export type Span = keyof typeof SPAN_FORMATS;

export function formatSpan(instant: string, span: Span, zone: string): string {
  return inZone(instant, zone).toFormat(SPAN_FORMATS[span]);
}

export function describeMoment(at: string | undefined, zone: string): string {
  return at ? `As of ${formatMoment(at, zone)}, ${zone} time` : 'As of now';
}

/** What a date input shows. */
export function dateIn(instant: string, zone: string): string {
  return inZone(instant, zone).toFormat('yyyy-MM-dd');
}

export function timeIn(instant: string, zone: string): string {
  return inZone(instant, zone).toFormat('HH:mm:ss');
}

/** The first and last millisecond of the day, month or year that holds a date or an instant. */
export function periodAround(when: string, unit: Span, zone: string): Period {
  const time = inZone(when, zone);
  return { from: instantOf(time.startOf(unit)), to: instantOf(time.endOf(unit)) };
}

/** The end of that second, so that whatever is shown as happening in it has happened. */
export function instantAt(date: string, time: string, zone: string): string {
  return instantOf(inZone(`${date}T${time}`, zone).endOf('second'));
}

export function shifted(instant: string, milliseconds: number): string {
  return new Date(Date.parse(instant) + milliseconds).toISOString();
}

export function isDate(text: string): boolean {
  return isoDate.safeParse(text).success;
}

export function isMoment(text: string): boolean {
  return isDate(text) || instantInput.safeParse(text).success;
}

/** Reads "as of": an instant, or a date, which means its end. `undefined` is now. */
export function resolveMoment(text: string, zone: string): string | undefined {
  const at = isDate(text) ? periodAround(text, 'day', zone).to : instantInput.safeParse(text).data;
  return at && Date.parse(at) < Date.now() ? at : undefined;
}

/** The instants that cover two dates whole. Either may be missing. */
export function resolvePeriod(from: string, to: string, zone: string): Partial<Period> {
  return {
    from: isDate(from) ? periodAround(from, 'day', zone).from : undefined,
    to: isDate(to) ? periodAround(to, 'day', zone).to : undefined,
  };
}
