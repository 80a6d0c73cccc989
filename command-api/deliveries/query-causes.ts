import type { StoredResult } from '../../contracts/executions.ts';
import type { QueryCause } from '../../contracts/resend.ts';
import { isNewTo } from '../../core/deliveries/reach.ts';
import { onReportList } from '../../core/deliveries/requests.ts';
import { caveatsOf } from '../../core/deliveries/state.ts';
import { loadVersions, queryChanged, splitChanged } from '../../core/deliveries/versions.ts';
import type { AutoMail } from '../../core/reports.ts';
import { openResult } from '../../core/runs/results.ts';
import { addressKey, countByAddress } from '../../sheets/row-file/index.ts';
import type { Api } from '../api.ts';
import { isAdmin } from '../http/guards.ts';
import type { Asking } from '../http/route.ts';
import type { ResendSubject } from './guard.ts';

/** The addresses that have none of the stored rows of a split report. */
async function withoutRows(
  api: Api,
  result: StoredResult,
  { definition: { burstColumn, mailTo } }: AutoMail,
): Promise<Set<string>> {
  if (burstColumn === null) return new Set();
  const counts = await countByAddress(await openResult(api, result), burstColumn, mailTo);
  return new Set(mailTo.map(addressKey).filter((address) => !counts.has(address)));
}

/** Tells, for an address, why the delivery's stored rows will not do. */
export async function queryCauses(
  { api, caller }: Pick<Asking, 'api' | 'caller'>,
  { delivery, report, series }: ResendSubject,
): Promise<(address: string) => QueryCause | null> {
  const { result, burst } = delivery;
  if (!result || !(await api.files.stat(result.fileId))) return () => 'not_stored';
  const { asked } = await loadVersions(api, delivery);
  if (!asked || splitChanged(asked.definition, report.definition)) return () => 'split';
  if (result.rowCount === 0) return () => 'empty';

  const isNew = isNewTo(series);
  const wasListed = onReportList(asked);
  const isOutdated = queryChanged(asked.definition, report.definition);
  // A paused report cannot be run, and can still resend the rows that did match.
  const isUnmatched = caveatsOf(delivery).hasUnmatchedRows && report.isActive;
  const idle = isUnmatched ? new Set() : await withoutRows(api, result, asked);
  return (address) => {
    if (isOutdated && isNew(address)) return 'query_changed';
    if (burst && !wasListed(address)) return 'new_address';
    if (isUnmatched) return 'unmatched';
    // Only admins may know who had rows, so others get one answer for every address.
    const hadNone = isAdmin(caller) ? idle.has(addressKey(address)) : idle.size > 0;
    return hadNone ? 'empty' : null;
  };
}
