import { deniedMessage } from '../contracts/access.ts';
import { type AutoMailDefinition, autoMailInput } from '../contracts/auto-mail.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { forbidden, notFound } from '../contracts/errors.ts';
import type { ReportEvent } from '../contracts/report-events.ts';
import {
  instantReportInput,
  type ReportDefinition,
  type ReportKind,
} from '../contracts/reports.ts';
import { scheduleFields } from '../contracts/schedule.ts';
import { changedZone } from '../contracts/time-zones.ts';
import { parse } from '../contracts/validation.ts';
import { checkVersion, difference } from './journal/edits.ts';
import type { Decider } from './journal/journal.ts';

type Definition = ReportDefinition | AutoMailDefinition;

export interface Report<D = Definition> {
  id: string;
  kind: ReportKind;
  definition: D;
  isActive: boolean;
  deleted: boolean;
  version: number;
  ownerId: string;
  createdBy: string;
  createdAt: string;
  updatedAt: string;
  /** When it was last activated or its schedule was last set. No earlier slot is due. */
  scheduledSince: string;
}

export type AutoMail = Report<AutoMailDefinition>;

export type ReportCommand =
  | { type: 'Create'; id: string; kind: ReportKind; definition: Definition; isActive: boolean }
  /** `fields` are laid over the stored report, so that two edits of different fields both hold. */
  | {
      type: 'Edit';
      fields: Record<string, unknown>;
      byAdmin: boolean;
      version?: number;
      reason?: string;
    }
  | { type: 'RemoveRecipient'; address: string }
  | { type: 'Delete'; byAdmin: boolean; reason?: string };

const ADMIN_FIELDS = ['locked', 'dataSourceId', 'burstColumn'];

export function reportStream(kind: ReportKind, id: string): string {
  return `${kind}-${id}`;
}

export function isAutoMail(report: Report): report is AutoMail {
  return report.kind === 'auto_mail';
}

export function adminsEdit(definition: Definition): boolean {
  return definition.locked || ('burstColumn' in definition && definition.burstColumn !== null);
}

/** Checks a whole report as it was sent, and fills in the defaults. */
export function parseReport(
  kind: ReportKind,
  input: unknown,
  defaultZone: string,
): { definition: Definition; isActive: boolean } {
  const {
    isActive,
    timeZone = defaultZone,
    ...fields
  } = kind === 'auto_mail' ? parse(autoMailInput, input) : parse(instantReportInput, input);
  return { definition: { ...fields, timeZone }, isActive };
}

/** The report as an edit would leave it. */
export function edited(
  report: Report,
  fields: Record<string, unknown>,
): { definition: Definition; isActive: boolean } {
  const whole = { ...report.definition, isActive: report.isActive, ...fields };
  const stored = report.definition.timeZone;
  const timeZone = changedZone(whole.timeZone, stored);
  return parseReport(report.kind, { ...whole, timeZone }, stored);
}

function decideEdit(command: ReportCommand & { type: 'Edit' }, report: Report): ReportEvent[] {
  checkVersion(command.version, report.version);
  const { definition, isActive } = edited(report, command.fields);
  const change = difference(report.definition, definition);
  const reserved = ADMIN_FIELDS.find((field) => change && field in change.after);
  if (reserved && !command.byAdmin)
    throw forbidden(`Only an administrator can change ${reserved}.`);

  const edit = {
    reportId: report.id,
    kind: report.kind,
    version: report.version + 1,
    reason: command.reason,
  };
  const events: ReportEvent[] = [];
  if (report.isActive && !isActive)
    events.push({ type: 'ReportPaused', data: { ...edit, name: definition.name } });
  if (change)
    events.push({ type: 'ReportUpdated', data: { ...edit, definition, before: change.before } });
  if (!report.isActive && isActive)
    events.push({ type: 'ReportActivated', data: { ...edit, name: definition.name } });
  return events;
}

/** A report needs someone in Mail To, so one that has nobody else there is paused instead. */
function decideRemoval(address: string, report: AutoMail): ReportEvent[] {
  const without = (list: string[]): string[] =>
    list.filter((each) => each.toLowerCase() !== address.toLowerCase());
  const { mailTo, mailCc, mailBcc } = report.definition;
  const copies = { mailCc: without(mailCc), mailBcc: without(mailBcc) };
  const fields =
    without(mailTo).length > 0
      ? { ...copies, mailTo: without(mailTo) }
      : { ...copies, isActive: false };
  return decideEdit(
    { type: 'Edit', fields, byAdmin: true, reason: `${address} was taken off every schedule` },
    report,
  );
}

function decide(command: ReportCommand, report: Report | null): ReportEvent[] {
  if (command.type === 'Create') {
    const { id: reportId, kind, definition, isActive } = command;
    return report
      ? []
      : [{ type: 'ReportCreated', data: { reportId, kind, definition, isActive } }];
  }
  if (command.type === 'RemoveRecipient') {
    return report && !report.deleted && isAutoMail(report)
      ? decideRemoval(command.address, report)
      : [];
  }
  if (!report || report.deleted) throw notFound('Report');
  if (adminsEdit(report.definition) && !command.byAdmin) {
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
  const { at } = event;
  if (event.type === 'ReportCreated') {
    const { reportId: id, kind, definition, isActive } = event.data;
    const { id: ownerId, username: createdBy } = event.actor;
    const times = { createdAt: at, updatedAt: at, scheduledSince: at };
    return {
      id,
      kind,
      definition,
      isActive,
      deleted: false,
      version: 1,
      ownerId,
      createdBy,
      ...times,
    };
  }
  if (!report) return null;
  if (event.type === 'ReportDeleted') return { ...report, deleted: true, updatedAt: at };
  const next = { ...report, version: event.data.version, updatedAt: at };
  switch (event.type) {
    case 'ReportUpdated': {
      const rescheduled = Object.keys(event.data.before).some(
        (field) => field in scheduleFields.shape,
      );
      return {
        ...next,
        definition: event.data.definition,
        scheduledSince: rescheduled ? at : report.scheduledSince,
      };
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
