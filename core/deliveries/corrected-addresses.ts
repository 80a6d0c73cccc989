import { recipientsOf } from '../../contracts/auto-mail.ts';
import type { ReportEvent } from '../../contracts/report-events.ts';
import type { Fold } from '../../domain/decider.ts';
import { type AutoMail, reportStream } from '../../domain/reports.ts';
import type { Core } from '../core.ts';

/** What an address that joined the report is due, in place of one that left without the mail. */
export type Claim = 'owed' | 'maybe_owed';

/** Addresses in lower case. */
type Addresses = ReadonlySet<string>;

export interface Audience {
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
export function loadListsSince(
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
export function claimsOf(lists: Addresses[], audience: Audience): Map<string, Claim> {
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
