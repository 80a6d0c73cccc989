// What a request makes of a destination's settings.
import { createHash } from 'node:crypto';
import { hostOf, shownUrl } from '../../contracts/destination-urls.ts';
import {
  destinationMessages,
  type DestinationSettings,
  type DestinationType,
  type GivenSettings,
  isSecret,
  SETTING_NAMES,
  type SettingName,
  SETTINGS_OF,
} from '../../contracts/destinations.ts';
import { invalid } from '../../contracts/errors.ts';
import type { Basics } from '../basics.ts';
import { configOf } from './stored.ts';

function refuseForeign(type: DestinationType, given: GivenSettings): void {
  const foreign = SETTING_NAMES.filter((name) => given[name] && !SETTINGS_OF[type].includes(name));
  if (foreign.length === 0) return;
  throw invalid(
    Object.fromEntries(foreign.map((name) => [name, destinationMessages.notOfType(name, type)])),
  );
}

/** A URL that comes back exactly as it was shown stands for the stored one. */
function urlOf(type: DestinationType, given: GivenSettings, stored?: string): GivenSettings['url'] {
  const { url } = given;
  if (url === undefined || (stored && url === shownUrl(type, stored))) return stored;
  if (url?.includes('…')) throw invalid({ url: destinationMessages.urlInPart });
  return url;
}

/** The stored settings that still hold beside those that are given. */
function inherited(
  stored: DestinationSettings,
  given: GivenSettings,
  isNewHost: boolean,
): DestinationSettings {
  const dropped: SettingName[] = [];
  if (isNewHost) dropped.push('hostKey', ...SETTING_NAMES.filter(isSecret));
  // One way of signing in takes the place of the other.
  if (given.password || given.privateKey) dropped.push('password', 'privateKey', 'passphrase');
  if (given.privateKey === null) dropped.push('passphrase');
  const kept = { ...stored };
  for (const name of dropped) delete kept[name];
  return kept;
}

/** A setting that is left out stays, and so does a secret that is empty. `null` removes either. */
export function settingsAfter(
  type: DestinationType,
  stored: DestinationSettings,
  given: GivenSettings,
): DestinationSettings {
  refuseForeign(type, given);
  const url = urlOf(type, given, stored.url);
  const [from, to] = [stored.url, url].map((each) => (each ? hostOf(each) : null));
  const isNewHost = Boolean(from && to && from !== to);
  const kept = inherited(stored, given, isNewHost);

  const settings: DestinationSettings = {};
  for (const name of SETTINGS_OF[type]) {
    const typed = name === 'url' ? url : given[name];
    const isLeftOut = typed === undefined || (typed === '' && isSecret(name));
    const value = isLeftOut ? kept[name] : typed;
    if (value) settings[name] = value;
  }
  if (type === 'folder') settings.path ??= '';

  const secrets = SETTINGS_OF[type].filter(isSecret);
  const lost = secrets.find((name) => stored[name]);
  if (isNewHost && lost && !secrets.some((name) => settings[name]))
    throw invalid({ [lost]: destinationMessages.typeAgain(lost) });
  return settings;
}

/** A public key's line can hold a host's name or address, so only its fingerprint is kept. */
function fingerprintOf(hostKey: string): string {
  const words = hostKey.split(/\s+/);
  const given = words.find((word) => /^SHA256:[A-Za-z0-9+/]{43}=?$/.test(word));
  const key = Buffer.from(words.find((word) => word.startsWith('AAAA')) ?? '', 'base64');
  const fingerprint = given ?? `SHA256:${createHash('sha256').update(key).digest('base64')}`;
  return fingerprint.replace('=', '');
}

/** Refuses by field what no transport could use. An SFTP server's host key may follow later. */
export async function checkedSettings(
  { config, transports }: Pick<Basics, 'config' | 'transports'>,
  type: DestinationType,
  settings: DestinationSettings,
): Promise<DestinationSettings> {
  if (type === 'folder' && config.exportDir === null)
    throw invalid({ path: destinationMessages.noExportDir });
  const errors = await transports.checkConfig(configOf(type, settings, config.exportDir ?? ''));
  if (!settings.hostKey) delete errors.hostKey;
  if (Object.keys(errors).length > 0) throw invalid(errors);
  return settings.hostKey ? { ...settings, hostKey: fingerprintOf(settings.hostKey) } : settings;
}
