import { z } from 'zod';
import { type AccessLevel, accessLevel, type ResourceType } from './grants.ts';
import type { Role } from './users.ts';

export interface Person {
  role: Role;
  isActive: boolean;
  isAuditor: boolean;
}

export interface Guarded {
  type: ResourceType;
  /** An upload that needs a grant. */
  restricted?: boolean;
  /** A report that only admins may change: it is locked, or split by recipient. */
  adminsEdit?: boolean;
}

export interface Terms {
  accessLevel: AccessLevel;
  expiresAt: string | null;
}

export interface Access {
  level: AccessLevel;
  via: 'admin' | 'grant' | 'open';
}

export const can = z.object({ write: z.boolean(), execute: z.boolean() });
export type Can = z.infer<typeof can>;

export function covers(held: AccessLevel, wanted: AccessLevel): boolean {
  return accessLevel.options.indexOf(held) >= accessLevel.options.indexOf(wanted);
}

/** A grant is dead from the instant of its expiry on. */
export function isExpired(grant: Terms, at: string): boolean {
  return grant.expiresAt !== null && grant.expiresAt <= at;
}

/** The one access rule. The live check and the audit's replay both ask it. */
export function accessOf(
  person: Person,
  resource: Guarded,
  grant: Terms | undefined,
  at: string,
): Access | null {
  if (!person.isActive) return null;
  if (person.role === 'admin') return { level: 'execute', via: 'admin' };

  const granted: Access | null =
    grant && !isExpired(grant, at) ? { level: grant.accessLevel, via: 'grant' } : null;
  if (resource.type !== 'master_upload' || resource.restricted) return granted;

  const open: Access = { level: person.isAuditor ? 'read' : 'execute', via: 'open' };
  return granted && covers(granted.level, open.level) ? granted : open;
}

/** What an access lets its holder do beyond looking. Only admins change upload configurations. */
export function abilities(access: Access | null, resource: Guarded): Can {
  if (!access) return { write: false, execute: false };
  const editable = resource.type !== 'master_upload' && !resource.adminsEdit;
  return {
    write: access.via === 'admin' || (editable && covers(access.level, 'write')),
    execute: covers(access.level, 'execute'),
  };
}

export function deniedMessage(action: 'execute' | 'edit' | 'delete'): string {
  return `You do not have permission to ${action} this report. Please contact your administrator.`;
}

type Rule = (person: Pick<Person, 'role' | 'isAuditor'>) => boolean;

const admins: Rule = ({ role }) => role === 'admin';
const adminsAndAuditors: Rule = (person) => admins(person) || person.isAuditor;

/** What depends on who a person is, and not on a grant. */
const PERMISSIONS = {
  manageUsers: admins,
  manageGrants: admins,
  manageDataSources: admins,
  /** The Database Admin screen: health, statistics, logs, cleanup and backups. */
  administer: admins,
  readOutbox: admins,
  readAudit: adminsAndAuditors,
  createReports: admins,
  /** Lock a report, choose its data source, split it by recipient, or change one that is so. */
  changeGuardedReports: admins,
  configureUploads: admins,
  /** Every report and upload without a grant, deleted reports included. */
  seeEverything: admins,
  /** The batches and executions that other people started. */
  seeOthersWork: admins,
  cancelOthersExecutions: admins,
  /** The rows of a report that is split by recipient, and who had any. */
  seeSplitDeliveries: admins,
} satisfies Record<string, Rule>;

export type Permission = keyof typeof PERMISSIONS;

export function may(person: Pick<Person, 'role' | 'isAuditor'>, permission: Permission): boolean {
  return PERMISSIONS[permission](person);
}
