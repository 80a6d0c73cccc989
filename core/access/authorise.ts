import { deniedMessage, may } from '../../contracts/access.ts';
import { abilities } from '../../contracts/access-rule.ts';
import { forbidden, notFound, Refusal } from '../../contracts/errors.ts';
import { uploadMessages } from '../../contracts/uploads.ts';
import type { Report } from '../../domain/reports.ts';
import type { Upload } from '../../domain/uploads.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Core } from '../core.ts';
import { accessTo, loadReport, loadUpload, type Resource, resourceOf } from './resources.ts';

/** A refusal of access to a resource that exists. The audit trail records it, even as a 404. */
export class Denied extends Refusal {
  readonly resource: Resource;

  constructor({ status, body }: Refusal, resource: Resource) {
    super(status, body.code, body.message);
    this.resource = resource;
  }
}

export type ReportAction = 'read' | 'edit' | 'delete' | 'execute';

/**
 * Loads a report from its own stream and checks an action on it. What the caller may not read is
 * a 404 for `what`. `evenDeleted` is for its runs, which outlive it.
 */
export async function authoriseReport(
  core: Core,
  caller: Caller,
  { kind, id }: Pick<Report, 'kind' | 'id'>,
  action: ReportAction,
  { what = 'Report', evenDeleted = false } = {},
): Promise<Report> {
  const report = await loadReport(core, kind, id);
  if (!report || (report.deleted && !(evenDeleted && may(caller.account, 'seeEverything'))))
    throw notFound(what);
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

/** Like `authoriseReport`, for an upload configuration. */
export async function authoriseUpload(
  core: Core,
  caller: Caller,
  id: string,
  action: 'read' | 'execute',
): Promise<Upload> {
  const upload = await loadUpload(core, id);
  const unknown = notFound('Upload configuration');
  if (!upload || upload.deleted) throw unknown;
  const resource = resourceOf(upload);
  const access = accessTo(caller, resource);
  if (!access) throw new Denied(unknown, resource);
  if (action === 'execute' && !abilities(access, resource).execute) {
    throw new Denied(forbidden(uploadMessages.denied), resource);
  }
  return upload;
}
