import { DestinationError } from '../../adapters/destinations/port.ts';
import { destinationMessages, type DestinationTest } from '../../contracts/destinations.ts';
import { conflict } from '../../contracts/errors.ts';
import type { Destination } from '../../domain/destinations.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { onlyOnce } from '../journal/only-once.ts';
import { usableConfig } from './open.ts';
import { unseal, type Unsealed } from './stored.ts';

type Finding = Partial<Omit<DestinationTest, 'version'>>;

async function attempt(core: Core, unsealed: Unsealed): Promise<Finding> {
  const { destination, settings } = unsealed;
  try {
    if (destination.definition.type === 'sftp' && settings?.url && !settings.hostKey) {
      const hostKey = await core.transports.readHostKey(settings.url);
      return { error: destinationMessages.hostKeyUnconfirmed, hostKey };
    }
    const message = await core.transports.testDestination(usableConfig(core, unsealed));
    return { ok: true, message };
  } catch (error) {
    if (!(error instanceof DestinationError)) throw error;
    const { detail = null, offeredHostKey: hostKey = null } = error.circumstances;
    const pinnedHostKey = hostKey && destination.definition.hostKey;
    return { error: error.message, detail, hostKey, pinnedHostKey };
  }
}

const NOTHING_FOUND = {
  ok: false,
  message: null,
  error: null,
  detail: null,
  hostKey: null,
  pinnedHostKey: null,
};

async function testAndRecord(
  core: Core,
  given: Destination,
  cause: Cause,
): Promise<DestinationTest> {
  const unsealed = await unseal(core, given);
  const { id, definition, version } = unsealed.destination;
  const result = { ...NOTHING_FOUND, ...(await attempt(core, unsealed)), version };
  const failure = result.hostKey && !result.pinnedHostKey ? 'unconfirmed' : 'failed';
  const outcome = result.ok ? 'passed' : failure;
  const { error } = result;
  const data = { destinationId: id, name: definition.name, version, outcome, error } as const;
  await core.journal.record(`destination_test-${id}`, [{ type: 'DestinationTested', data }], cause);
  return result;
}

/** Really writes a file or posts a message, so a repeated request does not do it again. */
export async function testDestination(
  core: Core,
  destination: Destination,
  cause: Cause,
): Promise<DestinationTest> {
  const result = await onlyOnce(core, cause, () => testAndRecord(core, destination, cause));
  if (!result) throw conflict('busy', 'This test is still running.');
  return result;
}
