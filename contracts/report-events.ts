import { z } from 'zod';
import { autoMailDefinition, USUAL_DELIVERY } from './auto-mail.ts';
import { actor, type EventOf } from './envelope.ts';
import { version } from './fields.ts';
import { DEFAULT_CSV, plainSection } from './layout.ts';
import { DEFAULT_RANGE_DAYS } from './limits.ts';
import { mailChange } from './mail-alerts.ts';
import { type ReportDefinition, reportDefinition, reportKind } from './reports.ts';
import { USUAL_TIMING } from './schedule.ts';

/** The kind decides which schema the definition must meet, so neither can pass for the other. */
const instant = z.object({ kind: z.literal('instant_report'), definition: reportDefinition });
const autoMail = z.object({ kind: z.literal('auto_mail'), definition: autoMailDefinition });
export type ReportContent = z.infer<typeof instant | typeof autoMail>;

const reportId = z.string();
const reason = z.string().optional();
const created = { reportId, isActive: z.boolean() };
/** `version` is the report's after the event. Events of one command share it. */
const edit = { reportId, version, reason };
const named = { kind: reportKind, name: z.string() };

export const reportEvents = {
  ReportCreated: z.discriminatedUnion('kind', [instant.extend(created), autoMail.extend(created)]),
  /** Holds the whole new definition, and the earlier values of the fields that changed. */
  ReportUpdated: z.discriminatedUnion('kind', [
    instant.extend({ ...edit, before: reportDefinition.partial() }),
    autoMail.extend({ ...edit, before: autoMailDefinition.partial() }),
  ]),
  /** The report cannot be run, and the time until it is activated has no slots. */
  ReportPaused: z.object({ ...edit, ...named }),
  ReportActivated: z.object({ ...edit, ...named }),
  ReportDeleted: z.object({ reportId, ...named, reason }),
  /** It was moved. That raises its version, so that a stale edit cannot move it back. */
  ReportRefiled: z.object({ reportId, kind: reportKind, version }),
  /** `to` answers for what `from` did: the report if `from` owned it, and what they last changed. */
  ReportHandedOver: z.object({
    reportId,
    ...named,
    from: actor,
    to: actor,
    wasOwner: z.boolean(),
    reason,
  }),
  /** Comes in one append with the change that it is about, so that no crash can lose the alert. */
  ReportMailFlagged: mailChange.extend({ reportId, ...named }),
};
export type ReportEvent = EventOf<typeof reportEvents>;

/** In version 1 of `ReportCreated` and `ReportUpdated`, a report was one query and a plain mail. */
export function withSections(data: unknown): unknown {
  const event = data as { kind: string; definition: ReportDefinition };
  const { query, chart } = event.definition;
  const added = {
    description: '',
    sections: [plainSection(query, chart)],
    locale: null,
    csv: DEFAULT_CSV,
    fileName: null,
    ...(event.kind === 'auto_mail' && { mailFormat: 'text' }),
  };
  return { ...event, definition: { ...event.definition, ...added } };
}

/** In version 2 of them, every report had the same longest range. */
export function withRangeLimit(data: unknown): unknown {
  const event = data as { definition: ReportDefinition };
  return { ...event, definition: { ...event.definition, maxRangeDays: DEFAULT_RANGE_DAYS } };
}

/** In version 3 of them, a schedule had no calendar, and went only to its listed addresses. */
export function withUsualDelivery(data: unknown): unknown {
  const event = data as { kind: string; definition: ReportDefinition };
  if (event.kind !== 'auto_mail') return event;
  return { ...event, definition: { ...USUAL_TIMING, ...USUAL_DELIVERY, ...event.definition } };
}
