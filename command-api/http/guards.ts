import { holdersOf, may, type Permission } from '../../contracts/access.ts';
import { auditMessages } from '../../contracts/audit.ts';
import { forbidden } from '../../contracts/errors.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import {
  authoriseReport,
  authoriseUpload,
  type ReportAction,
} from '../../core/access/authorise.ts';
import type { Report } from '../../domain/reports.ts';
import type { Upload } from '../../domain/uploads.ts';
import type { Guard } from './route.ts';

const ADMINS_ONLY = 'Only an administrator can do this.';

export const signedIn: Guard<void> = { who: 'Anyone signed in', check: () => {} };

export function requires(permission: Permission, message = ADMINS_ONLY): Guard<void> {
  return {
    who: holdersOf(permission),
    check({ caller }) {
      if (!may(caller.account, permission)) throw forbidden(message);
    },
  };
}

export const auditors = requires('readAudit', auditMessages.denied);

export function onReport(kind: ReportKind, action: ReportAction): Guard<Report> {
  return {
    who: `Whoever may ${action} the report`,
    check: ({ api, caller, id }) => authoriseReport(api, caller, { kind, id }, action),
  };
}

export function onUpload(action: 'read' | 'execute'): Guard<Upload> {
  return {
    who: `Whoever may ${action === 'read' ? 'see' : 'use'} the upload configuration`,
    check: ({ api, caller, id }) => authoriseUpload(api, caller, id, action),
  };
}
