import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { Reach } from '../../contracts/deliveries.ts';
import {
  type DeliveryState,
  hasMail,
  isPending,
  type RecipientState,
} from '../../domain/deliveries.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { type Claim, claimsOf, loadListsSince } from './corrected-addresses.ts';
import { onReportList } from './requests.ts';

/** A delivery that is no resend, and then every resend that goes back to it, oldest first. */
export type Series = DeliveryState[];

type Outcome = RecipientState & { deliveryId: string };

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
  return as(isListed ? 'owed' : 'removed', latest);
}

function outcomesByAddress(series: Series): Map<string, Outcome[]> {
  const byAddress = new Map<string, Outcome[]>();
  for (const { id: deliveryId, recipients } of series) {
    for (const recipient of recipients) {
      const key = recipient.address.toLowerCase();
      const outcomes = byAddress.get(key) ?? [];
      outcomes.push({ ...recipient, deliveryId });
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
  core: Pick<Core, 'journal'>,
  series: Series,
  report: AutoMail,
): Promise<{ reach: Reach[]; corrections: string[] }> {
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

/** Whether someone on the report still waits for the mail, or may. */
export function isOutstanding(reach: Reach[]): boolean {
  return reach.some(({ state }) => ['owed', 'maybe_owed', 'under_way'].includes(state));
}
