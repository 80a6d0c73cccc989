// An author holds `write` on a folder and a grant on a data source, and creates reports there.
import { checkGuardedFields, may } from '../../contracts/access.ts';
import { isExpired, mayQuery, mayWriteIn } from '../../contracts/access-rule.ts';
import { USUAL_DELIVERY } from '../../contracts/auto-mail.ts';
import { forbidden } from '../../contracts/errors.ts';
import { DEFAULT_RANGE_DAYS } from '../../contracts/limits.ts';
import { reportMessages } from '../../contracts/reports.ts';
import { grantsHeldBy, lookupsIn } from '../../domain/access.ts';
import { folderAndBelow } from '../../domain/organisation.ts';
import type { Draft } from '../../domain/reports.ts';
import type { Asker } from './resources.ts';

/** The ids that a person's grants name. Admins need none of them. */
export function authorGrants({ account, access, at }: Asker): {
  folderIds: string[];
  dataSourceIds: string[];
} {
  const [folderIds, dataSourceIds] = [new Set<string>(), new Set<string>()];
  for (const grant of grantsHeldBy(access, account.id)) {
    const { resourceType, resourceId, accessLevel } = grant;
    if (isExpired(grant, at)) continue;
    if (resourceType === 'data_source') dataSourceIds.add(resourceId);
    if (resourceType === 'folder' && accessLevel === 'write' && access.folders.has(resourceId))
      for (const id of folderAndBelow(access, resourceId)) folderIds.add(id);
  }
  // Either half alone lets nobody write anything.
  if (folderIds.size === 0 || dataSourceIds.size === 0) return { folderIds: [], dataSourceIds: [] };
  return { folderIds: [...folderIds], dataSourceIds: [...dataSourceIds] };
}

export function mayCreateReports(asker: Asker): boolean {
  return may(asker.account, 'createReports') || authorGrants(asker).folderIds.length > 0;
}

/** Whether they may run SQL of their own on a data source, for a report that is not yet saved. */
export function mayWriteOn(asker: Asker, dataSourceId: string): boolean {
  if (may(asker.account, 'createReports')) return true;
  return authorGrants(asker).dataSourceIds.includes(dataSourceId);
}

/** A source that does not exist is refused like one that they may not use. */
export function checkMayCreate(asker: Asker, draft: Draft, folderId: string | null): void {
  const { account, access, at } = asker;
  if (may(account, 'createReports')) return;
  const { dataSourceId, locked, csv, parameters, maxRangeDays } = draft.definition;
  const lookups = lookupsIn(access);
  if (folderId === null || !mayWriteIn(account.id, folderId, lookups, at))
    throw forbidden(reportMessages.notTheirFolder);
  if (!mayQuery(account.id, dataSourceId, lookups, at))
    throw forbidden(reportMessages.notTheirSource);
  const { burstColumn, destinations } =
    draft.kind === 'auto_mail' ? draft.definition : USUAL_DELIVERY;
  checkGuardedFields(account, {
    csv,
    parameters,
    ...(locked && { locked }),
    ...(maxRangeDays !== DEFAULT_RANGE_DAYS && { maxRangeDays }),
    ...(burstColumn && { burstColumn }),
    ...(destinations.length > 0 && { destinations }),
  });
}
