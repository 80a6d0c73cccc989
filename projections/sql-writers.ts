// Who can run SQL of their own on a data source, and so read past any own-rows parameter there.
import type { SqlWriter } from '../contracts/own-rows.ts';
import { fullName } from '../contracts/users.ts';
import { mayWriteOn } from '../core/access/authors.ts';
import { abilitiesOn, type Asker, resourceOf, targetOf } from '../core/access/resources.ts';
import { peopleHolding } from '../core/access/sharing.ts';
import { grantsOn } from '../domain/access.ts';
import type { Account } from '../domain/accounts.ts';
import { matching } from './engine/conditions.ts';
import type { ReadModels } from './engine/read-models.ts';
import { reports } from './reports.ts';

function writerOf(account: Account, reportName: string | null): SqlWriter {
  return { id: account.id, username: account.username, userName: fullName(account), reportName };
}

/** `exceptReportId` is a report that is about to give own rows, which ends its editors' right. */
export async function sqlWritersOn(
  models: ReadModels,
  { access, at }: Asker,
  dataSourceId: string,
  exceptReportId?: string,
): Promise<SqlWriter[]> {
  const writers = new Map<string, SqlWriter>();
  const onSource = grantsOn(access, { resourceType: 'data_source', resourceId: dataSourceId });
  for (const account of peopleHolding(access, onSource)) {
    if (mayWriteOn({ account, access, at }, dataSourceId))
      writers.set(account.id, writerOf(account, null));
  }

  // To say that there is nobody must not rest on stale records.
  await models.current();
  const where = matching({ dataSourceId, deleted: false });
  const sort = { field: 'nameKey', direction: 'asc' } as const;
  for (const report of await models.find(reports, { where, sort })) {
    const resource = resourceOf(report);
    if (report.id === exceptReportId || resource.adminsEdit) continue;
    // A folder's grant lets only authors edit, and they are found already.
    const editing = grantsOn(access, targetOf(resource)).filter(
      ({ accessLevel, runOnly }) => accessLevel !== 'read' && !runOnly,
    );
    for (const account of peopleHolding(access, editing)) {
      if (!writers.has(account.id) && abilitiesOn({ account, access, at }, resource).write)
        writers.set(account.id, writerOf(account, resource.name));
    }
  }
  return [...writers.values()].sort((a, b) => a.userName.localeCompare(b.userName, 'en'));
}
