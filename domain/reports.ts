import { isDeepStrictEqual } from 'node:util';
import { checkGuardedFields, deniedMessage, may, type Person } from '../contracts/access.ts';
import { autoMailInput, hasOtherAudience } from '../contracts/auto-mail.ts';
import type { Actor, Recorded } from '../contracts/envelope.ts';
import { conflict, forbidden, invalid, notFound } from '../contracts/errors.ts';
import { plainSection, sectionMessages } from '../contracts/layout.ts';
import { isOwnRows } from '../contracts/parameters.ts';
import type { ReportContent, ReportEvent } from '../contracts/report-events.ts';
import {
  editedQueries,
  instantReportInput,
  isSplit,
  type ReportDefinition,
  type ReportKind,
  reportMessages,
} from '../contracts/reports.ts';
import { scheduleFields } from '../contracts/schedule.ts';
import { changedZone } from '../contracts/time-zones.ts';
import { parse } from '../contracts/validation.ts';
import { checkVersion, type Decider, difference } from './decider.ts';
import {
  type Care,
  careAfterHandOver,
  careAfterSave,
  caretakersOf,
  mailChangeOf,
  type MailWatch,
} from './report-care.ts';

export type Report = ReportContent &
  Care & {
    id: string;
    isActive: boolean;
    deleted: boolean;
    version: number;
    /** As the owner was called when they became it. */
    ownerName: string;
    createdBy: string;
    createdAt: string;
    updatedAt: string;
    /** When it was last activated or its schedule was last set. No earlier slot is due. */
    scheduledSince: string;
  };

export type AutoMail = Extract<Report, { kind: 'auto_mail' }>;

/** A report as its editor wants it. */
export type Draft = ReportContent & { isActive: boolean };

export interface ReportEdit {
  /** They are laid over the stored report, so that two edits of different fields both hold. */
  fields: Record<string, unknown>;
  version?: number;
  reason?: string;
}

export type ReportCommand =
  | ({ type: 'Create'; id: string; watch?: MailWatch } & Draft)
  | ({ type: 'Edit'; by: Person; watch?: MailWatch } & ReportEdit)
  | { type: 'RemoveRecipient'; address: string }
  | { type: 'HandOver'; from: Actor; to: Actor; reason?: string }
  | { type: 'NoteMove' }
  | { type: 'Delete'; by: Person; reason?: string };

export function reportStream(kind: ReportKind, id: string): string {
  return `${kind}-${id}`;
}

export function isAutoMail(report: Report): report is AutoMail {
  return report.kind === 'auto_mail';
}

/** Whether the report is locked, is split, has a destination, gives own rows, or has its formula guard off. */
export function adminsEdit({ kind, definition }: ReportContent): boolean {
  const { locked, parameters, csv } = definition;
  if (kind === 'auto_mail' && definition.destinations.length > 0) return true;
  return locked || isSplit(definition) || isOwnRows(parameters) || !csv.formulaGuard;
}

export function checkActive({ isActive }: Report): void {
  if (!isActive) throw conflict('inactive', reportMessages.inactive);
}

type Change = Record<'before' | 'after', Partial<ReportDefinition>>;
type Queries = Pick<ReportDefinition, 'query' | 'chart' | 'sections'>;

/** Lays `query` and `chart` over the first section, so that the two always agree. */
function withFirstSection({
  query,
  chart,
  sections,
}: Pick<Queries, 'query'> & Partial<Queries>): Queries {
  const [given = plainSection(query), ...further] = sections ?? [];
  const first = { ...given, query, chart: chart === undefined ? given.chart : chart };
  return { query, chart: first.chart, sections: [first, ...further] };
}

/** Checks a whole report as it was sent, and fills in the defaults. */
export function parseReport(kind: ReportKind, input: unknown, defaultZone: string): Draft {
  if (kind === 'auto_mail') {
    const { isActive, timeZone = defaultZone, ...fields } = parse(autoMailInput, input);
    return { kind, definition: { ...fields, ...withFirstSection(fields), timeZone }, isActive };
  }
  const { isActive, timeZone = defaultZone, ...fields } = parse(instantReportInput, input);
  return { kind, definition: { ...fields, ...withFirstSection(fields), timeZone }, isActive };
}

/**
 * A client may send back a whole report with only `query` or only `sections` changed. If the sections
 * changed, this gives the `query` and `chart` that go with them.
 */
function followingSections(stored: Queries, fields: Record<string, unknown>): Partial<Queries> {
  const { sections, ...given } = parse(editedQueries, fields);
  const [first] = sections ?? [];
  if (!first || isDeepStrictEqual(sections, stored.sections)) return {};
  const changed = difference<Pick<Queries, 'query' | 'chart'>>(stored, given)?.after ?? {};
  if (difference<Pick<Queries, 'query' | 'chart'>>(first, changed))
    throw invalid({ sections: sectionMessages.disagree });
  return { query: first.query, chart: first.chart };
}

/** The report as an edit would leave it. */
export function edited(
  { kind, definition, isActive }: Report,
  fields: Record<string, unknown>,
): Draft {
  const whole = { ...definition, isActive, ...fields, ...followingSections(definition, fields) };
  const timeZone = changedZone(whole.timeZone, definition.timeZone);
  return parseReport(kind, { ...whole, timeZone }, definition.timeZone);
}

/** What an edit changes. `sections` is left out where `query` and `chart` tell the whole change. */
function changeOf(stored: ReportDefinition, wanted: ReportDefinition): Change | null {
  const { sections } = withFirstSection({ ...wanted, sections: stored.sections });
  const isTold = isDeepStrictEqual(sections, wanted.sections);
  return difference(stored, isTold ? { ...wanted, sections: undefined } : wanted);
}

function changesOf(
  report: Report,
  { isActive, ...content }: Draft,
  reason?: string,
): ReportEvent[] {
  const change = changeOf(report.definition, content.definition);
  const edit = { reportId: report.id, version: report.version + 1, reason };
  const named = { ...edit, kind: content.kind, name: content.definition.name };
  const events: ReportEvent[] = [];
  if (report.isActive && !isActive) events.push({ type: 'ReportPaused', data: named });
  if (change)
    events.push({ type: 'ReportUpdated', data: { ...edit, ...content, before: change.before } });
  if (!report.isActive && isActive) events.push({ type: 'ReportActivated', data: named });
  return events;
}

function flagsOf(
  reportId: string,
  before: Report | null,
  after: ReportContent,
  watch: MailWatch | undefined,
): ReportEvent[] {
  const change = watch && mailChangeOf(before, after, watch);
  const named = { reportId, kind: after.kind, name: after.definition.name };
  return change ? [{ type: 'ReportMailFlagged', data: { ...named, ...change } }] : [];
}

function decideHandOver(
  { from, to, reason }: ReportCommand & { type: 'HandOver' },
  report: Report | null,
): ReportEvent[] {
  if (!report || report.deleted || !caretakersOf(report).includes(from.id)) return [];
  const named = { reportId: report.id, kind: report.kind, name: report.definition.name };
  const wasOwner = report.ownerId === from.id;
  return [{ type: 'ReportHandedOver', data: { ...named, from, to, wasOwner, reason } }];
}

function decideEdit(command: ReportCommand & { type: 'Edit' }, report: Report): ReportEvent[] {
  checkVersion(command.version, report.version);
  const draft = edited(report, command.fields);
  checkGuardedFields(command.by, difference(report.definition, draft.definition)?.after ?? {});
  const flags = flagsOf(report.id, report, draft, command.watch);
  return [...changesOf(report, draft, command.reason), ...flags];
}

/** A report must go somewhere, so one that has nobody else in Mail To is paused instead. */
function decideRemoval(address: string, report: AutoMail): ReportEvent[] {
  const without = (list: string[]): string[] =>
    list.filter((each) => each.toLowerCase() !== address.toLowerCase());
  const { mailTo, mailCc, mailBcc } = report.definition;
  const copies = { mailCc: without(mailCc), mailBcc: without(mailBcc) };
  const fields =
    without(mailTo).length > 0 || hasOtherAudience(report.definition)
      ? { ...copies, mailTo: without(mailTo) }
      : { ...copies, isActive: false };
  return changesOf(report, edited(report, fields), `${address} was taken off every schedule`);
}

function decide(command: ReportCommand, report: Report | null): ReportEvent[] {
  if (command.type === 'Create') {
    if (report) return [];
    const { type: _type, id: reportId, watch, ...draft } = command;
    const flags = flagsOf(reportId, null, draft, watch);
    return [{ type: 'ReportCreated', data: { reportId, ...draft } }, ...flags];
  }
  if (command.type === 'NoteMove') {
    if (!report || report.deleted) return [];
    const { id: reportId, kind, version } = report;
    return [{ type: 'ReportRefiled', data: { reportId, kind, version: version + 1 } }];
  }
  if (command.type === 'HandOver') return decideHandOver(command, report);
  if (command.type === 'RemoveRecipient') {
    return report && !report.deleted && isAutoMail(report)
      ? decideRemoval(command.address, report)
      : [];
  }
  if (!report || report.deleted) throw notFound('Report');
  if (adminsEdit(report) && !may(command.by, 'changeGuardedReports')) {
    throw forbidden(deniedMessage(command.type === 'Edit' ? 'edit' : 'delete'));
  }
  if (command.type === 'Edit') return decideEdit(command, report);
  const { id: reportId, kind, definition } = report;
  return [
    {
      type: 'ReportDeleted',
      data: { reportId, kind, name: definition.name, reason: command.reason },
    },
  ];
}

function evolve(report: Report | null, event: Recorded<ReportEvent>): Report | null {
  const { at, actor } = event;
  if (event.type === 'ReportCreated') {
    const { reportId: id, ...draft } = event.data;
    const care = careAfterSave(null, draft, actor.id);
    const names = { createdBy: actor.username, ownerName: actor.username };
    const times = { createdAt: at, updatedAt: at, scheduledSince: at };
    return { id, ...draft, deleted: false, version: 1, ...care, ...names, ...times };
  }
  if (!report) return null;
  if (event.type === 'ReportDeleted') return { ...report, deleted: true, updatedAt: at };
  if (event.type === 'ReportMailFlagged') return report;
  if (event.type === 'ReportRefiled') return { ...report, version: event.data.version };
  if (event.type === 'ReportHandedOver') {
    const { from, to, wasOwner } = event.data;
    const ownerName = wasOwner ? to.username : report.ownerName;
    return { ...report, ...careAfterHandOver(report, from.id, to.id), ownerName };
  }
  const next = { ...report, version: event.data.version, updatedAt: at, changedById: actor.id };
  switch (event.type) {
    case 'ReportUpdated': {
      const { reportId: _id, reason: _reason, before, ...content } = event.data;
      const rescheduled = Object.keys(before).some((field) => field in scheduleFields.shape);
      const scheduledSince = rescheduled ? at : report.scheduledSince;
      return { ...next, ...content, ...careAfterSave(report, content, actor.id), scheduledSince };
    }
    case 'ReportPaused':
      return { ...next, isActive: false };
    case 'ReportActivated':
      return { ...next, isActive: true, scheduledSince: at };
  }
}

export const reportDecider: Decider<ReportCommand, Report | null, ReportEvent> = {
  initial: null,
  decide,
  evolve,
};
