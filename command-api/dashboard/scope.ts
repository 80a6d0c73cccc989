import type { ReportKind } from '../../contracts/reports.ts';
import type { Caller } from '../../core/accounts/sessions.ts';
import { grantedIds } from '../../core/resources.ts';
import { among, matching } from '../../projections/engine/conditions.ts';
import type { ReadModels } from '../../projections/engine/read-models.ts';
import { reports } from '../../projections/reports.ts';

/** The ids of what someone may read. `null` means all. */
export type Ids = string[] | null;

export interface Scope {
  instantReports: Ids;
  autoMailReports: Ids;
  /** Beside the configurations that are open to everyone. */
  restrictedUploads: Ids;
  /** Limits them to their own batches, and hides the installation's upkeep. `null` for admins. */
  ownerId: string | null;
}

/** A grant outlives its report, but only admins see the runs of a deleted one. */
async function readable(models: ReadModels, caller: Caller, kind: ReportKind): Promise<Ids> {
  const ids = grantedIds(caller, kind);
  if (!ids || ids.length === 0) return ids;
  const where = [...matching({ kind, deleted: true }), ...among('id', ids)];
  const deleted = new Set((await models.find(reports, { where })).map(({ id }) => id));
  return ids.filter((id) => !deleted.has(id));
}

export async function scopeOf(models: ReadModels, caller: Caller): Promise<Scope> {
  const { id, role } = caller.account;
  return {
    instantReports: await readable(models, caller, 'instant_report'),
    autoMailReports: await readable(models, caller, 'auto_mail'),
    restrictedUploads: grantedIds(caller, 'master_upload'),
    ownerId: role === 'admin' ? null : id,
  };
}
