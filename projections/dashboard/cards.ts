import { DateTime } from 'luxon';
import type { Condition } from '../../adapters/read-store/port.ts';
import { may } from '../../contracts/access.ts';
import type { DashboardStats } from '../../contracts/dashboard.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { type Asker, grantedIds } from '../../core/access/resources.ts';
import type { Caller } from '../../core/auth/sessions.ts';
import { among, between, matching, NOT_DELETED } from '../engine/conditions.ts';
import type { Projection } from '../engine/projection.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { reports } from '../reports.ts';
import { uploads } from '../uploads.ts';
import { users } from '../users.ts';

/** The ids of what someone may read. `null` means all. */
export type Ids = string[] | null;

export interface Scope {
  asker: Asker;
  instantReports: Ids;
  autoMailReports: Ids;
  /** Beside the configurations that are open to everyone. */
  restrictedUploads: Ids;
  /** Limits them to their own batches, and hides the installation's upkeep. `null` for admins. */
  ownerId: string | null;
}

export function scopeOf(caller: Caller): Scope {
  const { account } = caller;
  return {
    asker: caller,
    instantReports: grantedIds(caller, 'instant_report'),
    autoMailReports: grantedIds(caller, 'auto_mail'),
    restrictedUploads: grantedIds(caller, 'master_upload'),
    ownerId: may(account, 'seeOthersWork') ? null : account.id,
  };
}

function openOrAmong(ids: Ids): Condition[] {
  return ids ? [{ op: 'any', of: [...matching({ restricted: false }), ...among('id', ids)] }] : [];
}

/** The number of accounts is the same for everyone: it names nobody. */
export async function cardsOf(
  { models, config, clock }: CoreWithModels,
  scope: Scope,
): Promise<DashboardStats> {
  const tally = async (
    projection: Projection,
    where: Condition[],
  ): Promise<DashboardStats['masterUploads']> => ({
    total: await models.count(projection, [NOT_DELETED, ...where]),
    active: await models.count(projection, [
      NOT_DELETED,
      ...matching({ isActive: true }),
      ...where,
    ]),
  });
  // Someone may see hundreds of reports, and few reports are inactive.
  async function reportTally(kind: ReportKind, ids: Ids): ReturnType<typeof tally> {
    if (!ids) return tally(reports, matching({ kind }));
    const where = [NOT_DELETED, ...matching({ kind, isActive: false })];
    const found = await models.group(reports, { where, by: ['id'] });
    const inactive = new Set(found.map(({ key }) => key[0]));
    return { total: ids.length, active: ids.filter((id) => !inactive.has(id)).length };
  }
  const monthStart = DateTime.fromMillis(clock.now())
    .setZone(config.timeZone)
    .startOf('month')
    .toJSDate();
  const [autoMailReports, instantReports, masterUploads, accounts, newThisMonth] =
    await Promise.all([
      reportTally('auto_mail', scope.autoMailReports),
      reportTally('instant_report', scope.instantReports),
      tally(uploads, openOrAmong(scope.restrictedUploads)),
      tally(users, []),
      models.count(users, [
        NOT_DELETED,
        ...between('createdAt', monthStart.toISOString(), undefined),
      ]),
    ]);
  return { autoMailReports, instantReports, masterUploads, users: { ...accounts, newThisMonth } };
}
