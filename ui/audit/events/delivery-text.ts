// The fields that say when a report goes out and to whom, in the words of their forms.
import type { AuditEvent } from '../../../contracts/audit.ts';
import type { AutoMailDefinition } from '../../../contracts/auto-mail.ts';
import { counted } from '../../../contracts/counted.ts';
import type { ReportDestination } from '../../../contracts/destinations.ts';
import { FORMAT_LABELS } from '../../components/labels.ts';
import {
  PERIOD_WORDS,
  WEEKDAYS,
  workingDayWords,
} from '../../reports/auto-mail/schedule-wording.ts';

/** Of groups, calendars and destinations, by id. */
export type Names = ReadonlyMap<string, string>;

type Fields = AutoMailDefinition & {
  weekend: number[];
  holidays: string[];
  daysOffAdded: string[];
  daysOffRemoved: string[];
};
type Wording = {
  [Field in keyof Fields]?: (value: NonNullable<Fields[Field]>, names: Names) => string;
};

const nameOf = (id: string, names: Names): string => names.get(id) ?? id;
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const inOneLine = (items: unknown[]): string => items.join(', ');
const weekdays = (days: number[]): string => inOneLine(days.map((day) => WEEKDAYS[day - 1]?.name));

function destinationText({ destinationId, formats }: ReportDestination, names: Names): string {
  const files = inOneLine(formats.map((format) => FORMAT_LABELS[format]));
  return nameOf(destinationId, names) + (files && ` (${files})`);
}

const WORDING: Wording = {
  hours: (hours) => (hours.length === 24 ? 'Every hour' : inOneLine(hours)),
  daysOfWeek: (days) => (days.length === 7 ? 'Every day' : weekdays(days)),
  dayOfWeek: (day) => weekdays([day]),
  workingDay: (nth) => capitalised(workingDayWords(nth)),
  period: (period) => capitalised(PERIOD_WORDS[period]),
  calendarId: nameOf,
  mailGroupIds: (ids, names) => ids.map((id) => nameOf(id, names)).join('\n'),
  burstRecipients: (source) => (source === 'data' ? 'From the data' : 'The listed addresses'),
  waitUntil: ({ query, hours }) => `${query}\nFor at most ${counted(hours, 'hour')}`,
  destinations: (all, names) => all.map((each) => destinationText(each, names)).join('\n'),
  weekend: weekdays,
  holidays: inOneLine,
  daysOffAdded: inOneLine,
  daysOffRemoved: inOneLine,
};

/** `undefined` for any other field. */
export function deliveryText(field: string, value: unknown, names: Names): string | undefined {
  if (!Object.hasOwn(WORDING, field)) return undefined;
  return WORDING[field as keyof Wording]?.(value as never, names);
}

/** The ids that `deliveryText` would put a name for. */
export function namedIds(changes: AuditEvent['changes']): string[] {
  const ids = changes.flatMap(({ field, before, after }) => {
    const values = [before ?? [], after ?? []].flat();
    if (field === 'destinations')
      return (values as ReportDestination[]).map(({ destinationId }) => destinationId);
    return field === 'calendarId' || field === 'mailGroupIds' ? (values as string[]) : [];
  });
  return [...new Set(ids)];
}
