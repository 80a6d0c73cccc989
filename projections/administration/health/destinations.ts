import { DestinationError } from '../../../adapters/destinations/port.ts';
import type { ProbeResult } from '../../../contracts/administration.ts';
import {
  DESTINATION_LABELS,
  isFileStorage,
  latestFailure,
} from '../../../contracts/destinations.ts';
import { usableConfig } from '../../../core/destinations/open.ts';
import { loadDestinations, unseal } from '../../../core/destinations/stored.ts';
import type { Destination } from '../../../domain/destinations.ts';
import { existing } from '../../../domain/register.ts';
import { type Outcomes, outcomesOf } from '../../destinations.ts';
import type { CoreWithModels } from '../../engine/read-models.ts';
import { failing, type Finding, healthy, probe, warning } from './probe.ts';

/** The screen asks far more often than other people's servers should be. */
const LOOK_STANDS_MS = 30_000;
/** Servers lock out an account that keeps failing to sign in, so a refusal is not soon repeated. */
const REFUSAL_STANDS_MS = 10 * 60_000;

interface Look {
  /** The test or the delivery that it came after. A later one makes it out of date. */
  after: string;
  until: number;
  problem: Promise<string | null>;
}

/** By the destination as it stands, so that an edit is looked at afresh. */
const looks = new WeakMap<Destination, Look>();

function problemOf(
  core: CoreWithModels,
  destination: Destination,
  { lastTest, lastDelivery }: Outcomes,
): Promise<string | null> {
  const after = `${lastTest?.at} ${lastDelivery?.at}`;
  const last = looks.get(destination);
  if (last?.after === after && performance.now() < last.until) return last.problem;

  async function reach(): Promise<string | null> {
    let standsMs = destination.definition.type === 'folder' ? 0 : LOOK_STANDS_MS;
    try {
      await core.transports.probeDestination(usableConfig(core, await unseal(core, destination)));
      return null;
    } catch (error) {
      if (!(error instanceof DestinationError)) throw error;
      if (error.circumstances.isRefusedSignIn) standsMs = REFUSAL_STANDS_MS;
      return error.message;
    } finally {
      look.until = performance.now() + standsMs;
    }
  }
  const look: Look = { after, until: Infinity, problem: reach() };
  looks.set(destination, look);
  return look.problem;
}

async function findingOf(core: CoreWithModels, destination: Destination): Promise<Finding> {
  const outcomes = await outcomesOf(core.models, destination);
  const problem = await problemOf(core, destination, outcomes);
  if (problem !== null) return failing(problem);
  const failure = latestFailure(outcomes);
  if (failure !== null) return warning(failure);
  const { type } = destination.definition;
  const found = isFileStorage(type) ? 'can be reached' : 'its server can be reached';
  return healthy(`${DESTINATION_LABELS[type]}, ${found}`);
}

/** It writes and posts nothing, so only a test or a delivery shows that a chat's URL still works. */
export async function probeDestinations(core: CoreWithModels): Promise<ProbeResult[]> {
  let all: Destination[] = [];
  const listing = await probe('destinations', 'Destinations', async () => {
    all = existing(await loadDestinations(core));
    return healthy('Listed');
  });
  // The event log has a probe of its own, and there may be no destination at all.
  if (listing.status === 'error') return [];
  return Promise.all(
    all.map((each) =>
      probe('destinations', `Destination ${each.definition.name}`, () => findingOf(core, each)),
    ),
  );
}
