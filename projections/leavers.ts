import type { Leaver, ReportInCare } from '../contracts/leavers.ts';
import { fullName } from '../contracts/users.ts';
import type { Caller } from '../core/auth/sessions.ts';
import { careOf } from '../core/reports/hand-over.ts';
import { ownDomains } from '../domain/access.ts';
import { matching } from './engine/conditions.ts';
import type { ReadModels } from './engine/read-models.ts';
import { type ReportRecord, reports } from './reports.ts';
import { users } from './users.ts';

const LIVING = matching({ kind: ['auto_mail', 'instant_report'], deleted: false });
const BY_NAME = { field: 'nameKey', direction: 'asc' } as const;

/** Those that a person owns, and the schedules that they last changed or put an address on. */
export async function reportsInCare(models: ReadModels, userId: string): Promise<ReportRecord[]> {
  await models.current();
  const where = [...LIVING, { op: 'has', field: 'caretakerIds', value: userId } as const];
  return models.find(reports, { where, sort: BY_NAME });
}

function mailsOutside({ isActive, recipients }: ReportInCare): boolean {
  return isActive && recipients.some(({ outside }) => outside);
}

function goesToUnlisted(report: ReportInCare): boolean {
  const { isActive, mailGroups, recipientColumn, destinationIds } = report;
  return (
    isActive && (mailGroups.length > 0 || recipientColumn !== null || destinationIds.length > 0)
  );
}

/** The reports that anyone but an active admin has in their care. They are found by who that is. */
async function reportsOfOthers(models: ReadModels, { access }: Caller): Promise<ReportRecord[]> {
  const groups = await models.group(reports, { where: LIVING, by: ['caretakerKey'] });
  const caretakerKey = groups
    .map(({ key }) => String(key[0]))
    .filter((key) => key.split(' ').some((userId) => !access.activeAdmins.has(userId)));
  if (caretakerKey.length === 0) return [];
  return models.find(reports, { where: [...LIVING, ...matching({ caretakerKey })] });
}

/**
 * Everyone with a report in their care that they may no longer edit, whatever took the right away:
 * a deactivation, a revocation, an expiry, leaving a group or a move.
 */
export async function findLeavers(models: ReadModels, caller: Caller): Promise<Leaver[]> {
  await models.current();
  const domains = ownDomains(caller.access);
  const left = new Map<string, ReportInCare[]>();
  for (const report of await reportsOfOthers(models, caller)) {
    for (const userId of report.caretakerIds) {
      const care = careOf(caller, domains, userId, report);
      if (care.canEdit) continue;
      if (!left.has(userId)) left.set(userId, []);
      left.get(userId)?.push(care);
    }
  }
  return (await models.get(users, [...left.keys()])).map((user): Leaver => {
    const theirs = left.get(user.id) ?? [];
    return {
      id: user.id,
      username: user.username,
      userName: fullName(user),
      status: user.deleted ? 'deleted' : user.isActive ? 'active' : 'inactive',
      reportCount: theirs.length,
      outsideCount: theirs.filter(mailsOutside).length,
      unlistedCount: theirs.filter(goesToUnlisted).length,
    };
  });
}
