// How many would get a report if it were sent now.
import { may } from '../../contracts/access.ts';
import type { Audience, RehearsalRequest } from '../../contracts/rehearsals.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { isAllowed } from '../deliveries/addresses.ts';
import { draftRequest } from '../deliveries/commands.ts';
import { audienceDigest } from '../deliveries/requests.ts';
import { loadDestination } from '../destinations/open.ts';
import { deleteResult } from '../runs/results.ts';
import { confirmationOf, readersOf } from '../splits/list.ts';
import { type Rehearser, runRehearsal } from './run.ts';

export function addressCounts(
  { config }: Core,
  addresses: string[],
): Pick<Audience, 'recipientCount' | 'notAllowedCount'> {
  const barred = addresses.filter((address) => !isAllowed(config, address));
  return { recipientCount: addresses.length, notAllowedCount: barred.length };
}

async function namedDestinations(
  core: Core,
  { definition }: AutoMail,
): Promise<Audience['destinations']> {
  const loaded = await Promise.all(
    definition.destinations.map(({ destinationId }) => loadDestination(core, destinationId)),
  );
  return loaded.flatMap((each) =>
    each ? { destinationId: each.id, name: each.definition.name, type: each.definition.type } : [],
  );
}

/** It runs the queries only if the recipients come from the data. */
export async function countAudience(
  core: Core,
  asker: Rehearser,
  report: AutoMail,
  body: RehearsalRequest,
): Promise<Audience> {
  const request = await draftRequest(core, report, body);
  const { recipients, burst, fromData } = request;
  const common = { version: report.version, destinations: await namedDestinations(core, report) };
  if (!fromData) {
    return {
      ...common,
      mailCount: burst ? recipients.length : Math.min(recipients.length, 1),
      ...addressCounts(core, recipients),
      hasUnmatchedRows: false,
      unmatchedRows: null,
      confirm: audienceDigest(core, request),
    };
  }
  const { result, split } = await runRehearsal(core, asker, report, request, { showsMails: false });
  await deleteResult(core, result);
  return {
    ...common,
    mailCount: split.shares.length,
    ...addressCounts(core, split.shares.flatMap(readersOf)),
    hasUnmatchedRows: split.unmatchedRows > 0,
    unmatchedRows: may(asker.account, 'seeSplitDeliveries') ? split.unmatchedRows : null,
    confirm: confirmationOf(core.keys, split),
  };
}
