import { shownUrl } from '../../contracts/destination-urls.ts';
import {
  type Destination as Presented,
  isSecret,
  SETTING_NAMES,
} from '../../contracts/destinations.ts';
import { unseal } from '../../core/destinations/stored.ts';
import type { Destination } from '../../domain/destinations.ts';
import { outcomesOf } from '../../projections/destinations.ts';
import type { Api } from '../api.ts';

export async function presentDestination(api: Api, given: Destination): Promise<Presented> {
  const { destination, settings } = await unseal(api, given);
  const { id, definition, createdAt, version } = destination;
  const { name, type, path, hostKey } = definition;
  const { lastTest, lastDelivery } = await outcomesOf(api.models, destination);
  return {
    id,
    name,
    type,
    path,
    url: settings?.url ? shownUrl(type, settings.url) : null,
    hostKey,
    region: settings?.region ?? null,
    accessKeyId: settings?.accessKeyId ?? null,
    stored: SETTING_NAMES.filter((setting) => isSecret(setting) && settings?.[setting]),
    needsSettings: settings === null,
    lastTest,
    lastDelivery,
    createdAt,
    version,
  };
}
