import type { DestinationConfig } from '../../adapters/destinations/port.ts';
import type { DestinationSettings, DestinationType } from '../../contracts/destinations.ts';
import {
  type Destination,
  destinationDecider,
  type Destinations,
  DESTINATIONS_STREAM,
} from '../../domain/destinations.ts';
import type { Basics } from '../basics.ts';
import { keptStream } from '../journal/kept-stream.ts';
import type { Keys } from '../keys.ts';
import { fromVault, type VaultRecord } from '../vault/records.ts';

type Reader = Pick<Basics, 'journal'>;

export const destinationStream = keptStream(DESTINATIONS_STREAM, destinationDecider);

export function loadDestinations(core: Reader): Promise<Destinations> {
  return destinationStream(core).refresh();
}

/** `null` once it is deleted. */
export async function loadDestination(core: Reader, id: string): Promise<Destination | null> {
  const destination = (await loadDestinations(core)).get(id);
  return destination && !destination.deleted ? destination : null;
}

/** The settings that no event may hold. */
export type Sealed = Omit<DestinationSettings, 'path' | 'hostKey'>;

export function sealedRecord(keys: Keys, sealed: Sealed): VaultRecord {
  return { kind: 'secret', sealed: keys.encrypt(JSON.stringify(sealed)) };
}

export interface Unsealed {
  destination: Destination;
  /** With the secrets. `null` after a restore under a new key, which cannot bring them along. */
  settings: DestinationSettings | null;
}

/** A destination with its settings. If an edit has just erased those, it is given as it is now. */
export async function unseal(
  core: Pick<Basics, 'journal' | 'state' | 'keys'>,
  destination: Destination,
): Promise<Unsealed> {
  const { path, hostKey, secretId } = destination.definition;
  if (secretId === null) return { destination, settings: { path: path ?? '' } };
  const record = await fromVault(core.state, secretId);
  if (!record) {
    const now = await loadDestination(core, destination.id);
    if (now && now.definition.secretId !== secretId) return unseal(core, now);
  }
  const json = record?.kind === 'secret' ? core.keys.decrypt(record.sealed) : null;
  if (json === null) return { destination, settings: null };
  return {
    destination,
    settings: { ...(JSON.parse(json) as Sealed), ...(hostKey && { hostKey }) },
  };
}

/** What a transport takes. A setting that is missing is empty, which its check then refuses. */
export function configOf(
  type: DestinationType,
  settings: DestinationSettings,
  root: string,
): DestinationConfig {
  const { path = '', url = '', password, privateKey, passphrase, hostKey = '' } = settings;
  const { region = '', accessKeyId = '', secretAccessKey = '', secret = '' } = settings;
  switch (type) {
    case 'folder':
      return { type, root, path };
    case 'sftp':
      return { type, url, password, privateKey, passphrase, hostKey };
    case 's3':
      return { type, url, region, accessKeyId, secretAccessKey };
    case 'slack':
    case 'teams':
      return { type, url };
    case 'webhook':
      return { type, url, secret };
  }
}
