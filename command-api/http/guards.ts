import { abilities, deniedMessage } from '../../contracts/access.ts';
import { auditMessages } from '../../contracts/audit.ts';
import { notFound, Refusal, forbidden } from '../../contracts/errors.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { uploadMessages } from '../../contracts/uploads.ts';
import type { Caller } from '../../core/accounts/sessions.ts';
import type { Report } from '../../core/reports.ts';
import {
  accessTo,
  loadReport,
  loadUpload,
  type Resource,
  resourceOf,
} from '../../core/resources.ts';
import type { Upload } from '../../core/uploads.ts';
import type { Asking, Guard } from './route.ts';

/** A refusal of access to a resource that exists. The audit trail records it, even as a 404. */
export class Denied extends Refusal {
  readonly resource: Resource;

  constructor({ status, body }: Refusal, resource: Resource) {
    super(status, body.code, body.message);
    this.resource = resource;
  }
}

export type ReportAction = 'read' | 'edit' | 'delete' | 'execute';

const ADMINS_ONLY = 'Only an administrator can do this.';

export function isAdmin({ account }: Caller): boolean {
  return account.role === 'admin';
}

export const signedIn: Guard<void> = { who: 'Anyone signed in', check: () => {} };

export function admins(message = ADMINS_ONLY): Guard<void> {
  return {
    who: 'Admins',
    check({ caller }) {
      if (!isAdmin(caller)) throw forbidden(message);
    },
  };
}

export const auditors: Guard<void> = {
  who: 'Admins and auditors',
  check({ caller }) {
    if (!isAdmin(caller) && !caller.account.isAuditor) throw forbidden(auditMessages.denied);
  },
};

/**
 * Loads a report from its own stream and checks an action on it. What the caller may not read is
 * a 404 for `what`. `evenDeleted` is for its runs, which outlive it.
 */
export async function authoriseReport(
  { api, caller, id }: Asking,
  kind: ReportKind,
  action: ReportAction,
  { what = 'Report', evenDeleted = false } = {},
): Promise<Report> {
  const report = await loadReport(api, kind, id);
  if (!report || (report.deleted && !(evenDeleted && isAdmin(caller)))) throw notFound(what);
  const resource = resourceOf(report);
  const access = accessTo(caller, resource);
  if (!access) throw new Denied(notFound(what), resource);
  if (
    action !== 'read' &&
    !abilities(access, resource)[action === 'execute' ? 'execute' : 'write']
  ) {
    throw new Denied(forbidden(deniedMessage(action)), resource);
  }
  return report;
}

export function onReport(kind: ReportKind, action: ReportAction): Guard<Report> {
  return {
    who: `Whoever may ${action} the report`,
    check: (asking) => authoriseReport(asking, kind, action),
  };
}

export function onUpload(action: 'read' | 'execute'): Guard<Upload> {
  return {
    who: `Whoever may ${action === 'read' ? 'see' : 'use'} the upload configuration`,
    async check({ api, caller, id }) {
      const upload = await loadUpload(api, id);
      const unknown = notFound('Upload configuration');
      if (!upload || upload.deleted) throw unknown;
      const resource = resourceOf(upload);
      const access = accessTo(caller, resource);
      if (!access) throw new Denied(unknown, resource);
      if (action === 'execute' && !abilities(access, resource).execute) {
        throw new Denied(forbidden(uploadMessages.denied), resource);
      }
      return upload;
    },
  };
}
