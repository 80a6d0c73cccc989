import {
  type Destination,
  type DestinationType,
  SETTING_NAMES,
  type SettingName,
  SETTINGS_OF,
} from '../../contracts/destinations.ts';

export type SignIn = 'password' | 'privateKey';

/** An input that was emptied holds `null`. */
export type Draft = Record<SettingName | 'name', string | null> & {
  type: DestinationType;
  signIn: SignIn;
};

export function draftOf(destination?: Destination): Draft {
  const shown: Partial<Record<SettingName, string | null>> = destination ?? {};
  const settings = Object.fromEntries(SETTING_NAMES.map((name) => [name, shown[name] ?? '']));
  return {
    ...(settings as Record<SettingName, string>),
    name: destination?.name ?? '',
    type: destination?.type ?? 'sftp',
    signIn: destination?.stored.includes('privateKey') ? 'privateKey' : 'password',
  };
}

const UNUSED: Record<SignIn, object> = {
  password: { privateKey: null, passphrase: null },
  privateKey: { password: null },
};

/** Only the chosen type's settings. An empty secret keeps the stored one. */
export function inputOf(draft: Draft): object {
  const { name, type, signIn } = draft;
  const settings = SETTINGS_OF[type].map((setting) => [setting, draft[setting] ?? '']);
  return { name, type, ...Object.fromEntries(settings), ...(type === 'sftp' && UNUSED[signIn]) };
}
