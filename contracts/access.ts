// What follows from who a person is. What follows from grants is in access-rule.ts.
import { z } from 'zod';
import { forbidden } from './errors.ts';
import type { CsvOptions } from './layout.ts';
import { isOwnRows, type Parameter } from './parameters.ts';
import type { Role } from './users.ts';

export interface Person {
  role: Role;
  isActive: boolean;
  isAuditor: boolean;
}

type Holders = 'Admins' | 'Admins and auditors';

/** What depends on who a person is, and not on a grant. */
const PERMISSIONS = {
  manageUsers: 'Admins',
  manageGrants: 'Admins',
  manageGroups: 'Admins',
  /** Make, rename and delete folders, and move things between them. */
  manageFolders: 'Admins',
  manageDataSources: 'Admins',
  manageCalendars: 'Admins',
  manageDestinations: 'Admins',
  manageBranding: 'Admins',
  /** The Database Admin screen: health, statistics, logs, cleanup and backups. */
  administer: 'Admins',
  readOutbox: 'Admins',
  readAudit: 'Admins and auditors',
  /** Anywhere, and on any data source. Authors create them where their grants allow. */
  createReports: 'Admins',
  /** Lock a report, choose its data source, split it, give it a destination, or change one that is so. */
  changeGuardedReports: 'Admins',
  configureUploads: 'Admins',
  /** See and use every report and upload without a grant, deleted reports included. */
  seeEverything: 'Admins',
  /** The batches and executions that other people started. */
  seeOthersWork: 'Admins',
  cancelOthersExecutions: 'Admins',
  /** Run an own-rows report as another person, and see the runs that others made of one. */
  seeOthersRows: 'Admins',
  openReviews: 'Admins and auditors',
  /** Decide the items that a review's own reviewer may not, and withdraw any review. */
  overseeReviews: 'Admins',
  /** The rows of a report that is split by recipient, and who had any. */
  seeSplitDeliveries: 'Admins',
} satisfies Record<string, Holders>;

export type Permission = keyof typeof PERMISSIONS;

export function holdersOf(permission: Permission): Holders {
  return PERMISSIONS[permission];
}

export function may(person: Pick<Person, 'role' | 'isAuditor'>, permission: Permission): boolean {
  if (person.role === 'admin') return true;
  return person.isAuditor && holdersOf(permission) === 'Admins and auditors';
}

export function maySeeBatch(person: Person & { id: string }, uploaderId: string): boolean {
  return person.id === uploaderId || may(person, 'seeOthersWork');
}

export function mayCancel(person: Person & { id: string }, startedById: string): boolean {
  return person.id === startedById || may(person, 'cancelOthersExecutions');
}

const SPLIT = 'how a report is split by recipient';

/** The fields of a report that need `changeGuardedReports`, in the words of a refusal. */
const GUARDED_FIELDS = {
  locked: 'whether a report is locked',
  dataSourceId: "a report's data source",
  maxRangeDays: "a report's longest range of dates",
  burstColumn: SPLIT,
  burstRecipients: SPLIT,
  burstKeyColumn: SPLIT,
  burstCcColumn: SPLIT,
  destinations: "a report's destinations",
};

type Changed = { csv?: CsvOptions; parameters?: Parameter[] } & object;

/** Refuses an edit that changes a field which this person may not change. */
export function checkGuardedFields(person: Person, changed: Changed): void {
  if (may(person, 'changeGuardedReports')) return;
  if (changed.csv?.formulaGuard === false)
    throw forbidden('Only an administrator can switch the formula guard off.');
  if (isOwnRows(changed.parameters ?? []))
    throw forbidden("Only an administrator can limit a report to each person's own rows.");
  for (const [field, words] of Object.entries(GUARDED_FIELDS)) {
    if (field in changed) throw forbidden(`Only an administrator can change ${words}.`);
  }
}

export const can = z.object({ write: z.boolean(), execute: z.boolean() });
export type Can = z.infer<typeof can>;

export function deniedMessage(action: 'execute' | 'edit' | 'delete'): string {
  return `You do not have permission to ${action} this report. Please contact your administrator.`;
}
