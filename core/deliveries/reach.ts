import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { Delivery, Reach } from '../../contracts/deliveries.ts';
import type { ReportEvent } from '../../contracts/report-events.ts';
import { isFromData } from '../../contracts/splits.ts';
import type { Fold } from '../../domain/decider.ts';
import {
  type DeliveryState,
  hasMail,
  isPending,
  type RecipientState,
} from '../../domain/delivery-state.ts';
import { type AutoMail, reportStream } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { destinationState } from './destination-reach.ts';
import { withMembers } from './members.ts';
import { onReportList } from './requests.ts';

/** What an address that joined the report is due, in place of one that left without the mail. */
type Claim = 'owed' | 'maybe_owed';

/** Addresses in lower case. */
type Addresses = ReadonlySet<string>;

interface Audience {
  /** The recipients of the first delivery. */
  original: Addresses;
  /** Those whom a delivery was meant for. */
  tried: Addresses;
  /** Those of them who left the report without the mail. */
  lost: Addresses;
}

function listsBetween(first: number, last: number): Fold<Addresses[], ReportEvent> {
  return {
    initial: [],
    evolve(lists, { type, data }) {
      if (type !== 'ReportCreated' && type !== 'ReportUpdated') return lists;
      const version = 'version' in data ? data.version : 1;
      if (version > last || data.kind !== 'auto_mail') return lists;
      const list = new Set(recipientsOf(data.definition).map((each) => each.toLowerCase()));
      return version <= first ? [list] : [...lists, list];
    },
  };
}

/** The report's recipients at a version, and after each edit since. */
function loadListsSince(
  { journal }: Pick<Core, 'journal'>,
  report: AutoMail,
  version: number,
): Promise<Addresses[]> {
  return journal.load(reportStream('auto_mail', report.id), listsBetween(version, report.version));
}

/**
 * An edit that swaps one address for one other corrects it, and hands on what it was due. After any
 * other edit that removes an address without the mail, whoever is new by then may be its correction.
 */
function claimsOf(lists: Addresses[], audience: Audience): Map<string, Claim> {
  const claims = new Map<string, Claim>();
  function dueTo(address: string): Claim | undefined {
    if (audience.lost.has(address)) return 'owed';
    return audience.tried.has(address) ? undefined : claims.get(address);
  }

  for (const [index, after] of lists.entries()) {
    const before = lists[index - 1] ?? after;
    const left = [...before].filter((address) => !after.has(address));
    const joined = [...after].filter((address) => !before.has(address));
    const [due] = left.flatMap((address) => dueTo(address) ?? []);
    for (const address of left) claims.delete(address);
    if (!due) continue;
    const isSwap = left.length === 1 && joined.length === 1;
    for (const address of isSwap ? joined : after) {
      if (audience.original.has(address) || claims.has(address)) continue;
      claims.set(address, isSwap ? due : 'maybe_owed');
    }
  }
  return claims;
}

/**
 * A delivery that is no resend, and then every resend that goes back to it, oldest first. With recipients
 * from the data, a later run for the same dates and values counts too, and so do its resends.
 */
export type Series = DeliveryState[];

type Outcome = RecipientState & { deliveryId: string; isUnchanged: boolean };

/** An address has the mail if any delivery of the series sent it. If not, the latest says why. */
function standing(outcomes: Outcome[], latest: Outcome, isListed: boolean): Reach {
  const { address } = latest;
  const as = (state: Reach['state'], { deliveryId }: Outcome): Reach => ({
    address,
    state,
    deliveryId,
  });
  const sent = outcomes.find(hasMail);
  if (sent) return as('sent', sent);
  const pending = outcomes.find(isPending);
  if (pending) return as('under_way', pending);
  if (latest.outbox) return as('outbox', latest);
  if (latest.noRows) return as('no_rows', latest);
  if (latest.isUnchanged && latest.status === 'skipped') return as('unchanged', latest);
  return as(isListed ? 'owed' : 'removed', latest);
}

function outcomesByAddress(series: Series): Map<string, Outcome[]> {
  const byAddress = new Map<string, Outcome[]>();
  for (const { id: deliveryId, recipients, isUnchanged } of series) {
    for (const recipient of recipients) {
      const key = recipient.address.toLowerCase();
      const outcomes = byAddress.get(key) ?? [];
      outcomes.push({ ...recipient, deliveryId, isUnchanged });
      byAddress.set(key, outcomes);
    }
  }
  return byAddress;
}

function keysOf(entries: { address: string }[]): Set<string> {
  return new Set(entries.map(({ address }) => address.toLowerCase()));
}

/** Tells whether an address was not among the recipients of the first delivery. */
export function isNewTo([first]: Series): (address: string) => boolean {
  const original = keysOf(first?.recipients ?? []);
  return (address) => !original.has(address.toLowerCase());
}

async function loadClaims(
  core: Pick<Core, 'journal'>,
  series: Series,
  report: AutoMail,
  tried: Reach[],
): Promise<Map<string, Claim>> {
  const [first] = series;
  const lost = keysOf(tried.filter(({ state }) => state === 'removed'));
  const hasNewcomers = recipientsOf(report.definition).some(isNewTo(series));
  if (!first || lost.size === 0 || !hasNewcomers) return new Map();
  const lists = await loadListsSince(core, report, first.reportVersion);
  return claimsOf(lists, { original: keysOf(first.recipients), tried: keysOf(tried), lost });
}

/**
 * Who has the mail by now, of all whom it was meant for and all who are on the report.
 * `corrections` are those, in lower case, who are owed it in place of one wrong address.
 */
export async function loadReach(
  core: Pick<Core, 'journal' | 'access'>,
  series: Series,
  listed: AutoMail,
): Promise<{ reach: Reach[]; corrections: string[] }> {
  const report = await withMembers(core, listed);
  const isListed = report.deleted ? () => false : onReportList(report);
  const byAddress = outcomesByAddress(series);
  const tried = [...byAddress].flatMap(([address, outcomes]) => {
    const latest = outcomes.at(-1);
    return latest ? standing(outcomes, latest, isListed(address)) : [];
  });
  if (report.deleted) return { reach: tried, corrections: [] };

  const claims = await loadClaims(core, series, report, tried);
  const untried = recipientsOf(report.definition).flatMap((address): Reach[] => {
    const key = address.toLowerCase();
    return byAddress.has(key)
      ? []
      : [{ address, state: claims.get(key) ?? 'new', deliveryId: null }];
  });
  const reach = [...tried, ...untried];
  const owed = keysOf(reach.filter(({ state }) => state === 'owed'));
  return { reach, corrections: [...owed].filter((address) => claims.get(address) === 'owed') };
}

/** Of these deliveries, the one with the newest list of recipients from the data. */
export function latestListed(series: Series): DeliveryState | undefined {
  // A resend to chosen recipients may have taken over older rows.
  const listed = series.filter(({ split }) => split);
  return listed.findLast(({ queried }) => queried) ?? listed.at(-1);
}

/** Of recipients from the data. Each delivery counts those whom the ones before it left without the mail. */
export function overallOf(series: Series): Delivery['overall'] {
  const latest = series.findLast(({ split }) => split);
  if (!latest?.counts || !latest.split) return null;
  const { recipients, sent, outbox } = latest.counts;
  const owed = recipients - sent - outbox + latest.split.leftOut;
  const newest = latestListed(series) ?? latest;
  return { deliveryId: newest.id, owed, hasUnmatchedRows: Boolean(newest.unmatchedRows) };
}

function isOwedFromData(series: Series): boolean {
  const overall = overallOf(series);
  return overall ? overall.owed > 0 : !series.some(({ status }) => status === 'skipped');
}

/** Whether someone or something on the report still waits for what these deliveries failed to bring, or may. */
export async function isOutstanding(
  core: Pick<Core, 'journal' | 'access'>,
  series: Series,
  report: AutoMail,
): Promise<boolean> {
  if (report.deleted) return false;
  const { reach } = await loadReach(core, series, report);
  const states = [
    ...reach.map(({ state }) => state),
    ...report.definition.destinations.map(({ destinationId }) =>
      destinationState(series, destinationId),
    ),
  ];
  if (states.some((state) => ['owed', 'maybe_owed', 'under_way'].includes(state))) return true;
  if (isFromData(report.definition))
    return series.some(({ fromData }) => fromData) && isOwedFromData(series);
  // Its groups gave no recipients, so nobody is known to be owed it.
  return (
    series.every(({ groupFault, status }) => groupFault || status === 'failed') &&
    series.some(({ groupFault }) => groupFault)
  );
}
