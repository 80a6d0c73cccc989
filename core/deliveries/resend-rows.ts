// Whether a resend can send the rows that were stored, or must run the query.
import { may, type Person } from '../../contracts/access.ts';
import type { Reach } from '../../contracts/deliveries.ts';
import { filesOf, type StoredResult } from '../../contracts/executions.ts';
import type { QueryCause, ResendPlan } from '../../contracts/resend.ts';
import { caveatsOf, type DeliveryState } from '../../domain/delivery-state.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { loadVersions, queryChanged, splitChanged } from '../reports/versions.ts';
import { partsOf } from '../runs/document.ts';
import { addressKey } from '../splits/keys.ts';
import { planSplit } from '../splits/plan.ts';
import { hasRows } from '../splits/shares.ts';
import { destinationState } from './destination-reach.ts';
import { isNewTo, type Series } from './reach.ts';
import { destinationsOf, onReportList } from './requests.ts';

export interface DeliveryOfReport {
  delivery: DeliveryState;
  report: AutoMail;
}

/** The read models know a delivery's series, so the caller passes it in. */
export interface ResendSubject extends DeliveryOfReport {
  series: Series;
}

export type Parts = Pick<ResendPlan, 'recipients' | 'destinations' | 'fromData'>;

/** The addresses that have none of the stored rows of a split report. */
async function withoutRows(
  core: Core,
  result: StoredResult,
  { definition }: AutoMail,
): Promise<Set<string>> {
  const { burstColumn, mailTo } = definition;
  if (burstColumn === null) return new Set();
  const splitting = { ...core.config.limits, listed: mailTo };
  const { shares } = await planSplit(partsOf(core, definition, result), definition, splitting);
  return new Set(shares.filter((share) => !hasRows(share)).map(({ key }) => key));
}

export type Stored = { cause: QueryCause } | { cause: null; result: StoredResult; asked: AutoMail };

/** A delivery's stored rows, or why they will do for nobody. */
export async function storedRows(
  core: Core,
  delivery: DeliveryState,
  report: AutoMail,
): Promise<Stored> {
  const { result } = delivery;
  const files = result ? filesOf(result) : [];
  const found = await Promise.all(files.map(({ fileId }) => core.files.stat(fileId)));
  if (!result || found.includes(null)) return { cause: 'not_stored' };
  const { asked } = await loadVersions(core, delivery);
  if (!asked || splitChanged(asked.definition, report.definition)) return { cause: 'split' };
  return files.every(({ rowCount }) => rowCount === 0)
    ? { cause: 'empty' }
    : { cause: null, result, asked };
}

/** Tells, for an address, why the delivery's stored rows will not do. */
export async function queryCauses(
  core: Core,
  by: Person,
  { delivery, report, series }: ResendSubject,
  stored: Stored,
): Promise<(address: string) => QueryCause | null> {
  if (stored.cause) return () => stored.cause;
  const { result, asked } = stored;
  const isNew = isNewTo(series);
  const wasListed = onReportList(asked);
  const isOutdated = queryChanged(asked.definition, report.definition);
  // A paused report cannot be run, and can still resend the rows that did match.
  const isUnmatched = caveatsOf(delivery).hasUnmatchedRows && report.isActive;
  const idle = isUnmatched ? new Set() : await withoutRows(core, result, asked);
  return (address) => {
    if (isOutdated && isNew(address)) return 'query_changed';
    if (delivery.burst && !wasListed(address)) return 'new_address';
    if (isUnmatched) return 'unmatched';
    // Only admins may know who had rows, so others get one answer for every address.
    const hadNone = may(by, 'seeSplitDeliveries') ? idle.has(addressKey(address)) : idle.size > 0;
    return hadNone ? 'empty' : null;
  };
}

/** Those who are owed the report are its defaults. */
export async function planDestinations(
  core: Core,
  { report, series }: ResendSubject,
  stored: Stored,
): Promise<ResendPlan['destinations']> {
  function causeFor(state: Reach['state']): QueryCause | null {
    if (stored.cause) return stored.cause;
    const [then, now] = [stored.asked.definition, report.definition];
    if (then.burstColumn !== now.burstColumn) return 'split';
    return state === 'new' && queryChanged(then, now) ? 'query_changed' : null;
  }
  return (await destinationsOf(core, report.definition)).map(({ destinationId, name }) => {
    const state = destinationState(series, destinationId);
    return { destinationId, name, state, isDefault: state === 'owed', queryCause: causeFor(state) };
  });
}
