import {
  type Connection,
  type DestinationConfig,
  DestinationError,
} from '../../adapters/destinations/port.ts';
import { destinationMessages } from '../../contracts/destinations.ts';
import type { Basics } from '../basics.ts';
import { configOf, loadDestination, unseal, type Unsealed } from './stored.ts';

function unusable(message: string): DestinationError {
  return new DestinationError(message, { temporary: false });
}

/** Throws a `DestinationError` for what an admin or an operator must first put right. */
export function usableConfig(
  { config: { exportDir } }: Pick<Basics, 'config'>,
  { destination, settings }: Unsealed,
): DestinationConfig {
  const { type } = destination.definition;
  if (!settings) throw unusable(destinationMessages.secretsLost);
  if (type === 'folder' && exportDir === null) throw unusable(destinationMessages.noExportDir);
  if (type === 'sftp' && !settings.hostKey) throw unusable(destinationMessages.hostKeyUnconfirmed);
  return configOf(type, settings, exportDir ?? '');
}

export async function openDestination(core: Basics, id: string): Promise<Connection> {
  const destination = await loadDestination(core, id);
  const unsealed = destination && (await unseal(core, destination));
  // Its secrets also go when it is deleted, which may have happened just now.
  if (!unsealed || (!unsealed.settings && !(await loadDestination(core, id))))
    throw unusable(destinationMessages.deleted);
  return core.transports.connect(usableConfig(core, unsealed));
}
