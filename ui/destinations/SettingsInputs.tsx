// The inputs of each type of destination.
import { Alert, TextField } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { PasswordInput, SelectInput, TextInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { hostOf } from '../../contracts/destination-urls.ts';
import {
  type Destination,
  destinationMessages,
  type DestinationOptions,
  type DestinationType,
  type SettingName,
} from '../../contracts/destinations.ts';
import { useApi } from '../api/hooks.ts';
import { InputRow, MoreOptions, useField } from '../components/Inputs.tsx';
import { choicesOf } from '../components/labels.ts';
import { MONOSPACE } from '../theme/palette.ts';
import type { Draft } from './draft.ts';

interface Props {
  /** As it is stored, if it is being edited. */
  destination?: Destination;
}

const CODE = {
  autoComplete: 'off',
  slotProps: { htmlInput: { spellCheck: false, style: { fontFamily: MONOSPACE, fontSize: 13 } } },
};

/** What the input of a secret says, if one is stored. */
function useStoredNote({ destination }: Props, source: SettingName): string | undefined {
  const url = useWatch<Draft, 'url'>({ name: 'url' });
  if (!destination?.stored.includes(source)) return undefined;
  return hostOf(url ?? '') === hostOf(destination.url ?? '')
    ? 'Stored. Leave this empty to keep it.'
    : 'The URL names another server, so enter it again.';
}

type SecretProps = Props & { source: SettingName; label: string; helperText?: string };

function SecretInput({ destination, helperText, ...input }: SecretProps): ReactElement {
  const note = useStoredNote({ destination }, input.source);
  return <PasswordInput {...input} autoComplete="new-password" helperText={note ?? helperText} />;
}

function UrlInput(props: { label: string; placeholder: string; helperText: string }): ReactElement {
  return <TextInput source="url" {...CODE} {...props} />;
}

function FolderInputs(): ReactElement {
  const exportDir = useApi<DestinationOptions>('/admin/destinations/options').data?.exportDir;
  const { value, onChange, error, ref } = useField<string | null>('path');
  if (exportDir === null) {
    return (
      <Alert severity="warning" role="note">
        {destinationMessages.noExportDir}. Whoever runs Almanac sets it to the folder that reports
        may be written into.
      </Alert>
    );
  }
  const hint = `Inside ${exportDir ?? 'EXPORT_DIR'} on the server. It is made if it is missing.`;
  const where = exportDir && error?.includes('EXPORT_DIR') ? `. EXPORT_DIR is ${exportDir}` : '';
  return (
    <TextField
      {...CODE}
      name="path"
      label="Folder"
      placeholder="finance/month-end"
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value)}
      inputRef={ref}
      error={error !== undefined}
      helperText={error === undefined ? hint : error + where}
    />
  );
}

const SIGN_IN = choicesOf({ password: 'A password', privateKey: 'A private key' });

function SftpInputs({ destination }: Props): ReactElement {
  const signIn = useWatch<Draft, 'signIn'>({ name: 'signIn' });
  const keyNote = useStoredNote({ destination }, 'privateKey');
  return (
    <>
      <UrlInput
        label="URL"
        placeholder="sftp://almanac@files.example.com/incoming"
        helperText="With the user name and the folder. Start the folder with /~/ for one in the user's home."
      />
      <SelectInput source="signIn" label="Sign In With" choices={SIGN_IN} isRequired />
      {signIn === 'password' ? (
        <SecretInput destination={destination} source="password" label="Password" />
      ) : (
        <>
          <TextInput
            {...CODE}
            multiline
            minRows={3}
            maxRows={6}
            source="privateKey"
            label="Private Key"
            helperText={keyNote ?? 'Paste the whole key, with its BEGIN and END lines.'}
          />
          <SecretInput
            destination={destination}
            source="passphrase"
            label="Passphrase"
            helperText="Only if the key has one."
          />
        </>
      )}
      <MoreOptions summary="Host key" fields={['hostKey']}>
        <TextInput
          {...CODE}
          source="hostKey"
          label="Host Key"
          placeholder="SHA256:…"
          helperText="Optional. Without one, you are shown the server's to confirm once you have saved."
        />
      </MoreOptions>
    </>
  );
}

function S3Inputs({ destination }: Props): ReactElement {
  return (
    <>
      <UrlInput
        label="URL"
        placeholder="https://s3.eu-central-1.amazonaws.com/bucket/reports"
        helperText="The endpoint, the bucket and any prefix. Any S3-compatible storage will do."
      />
      <InputRow>
        <TextInput {...CODE} source="region" label="Region" placeholder="eu-central-1" />
        <TextInput {...CODE} source="accessKeyId" label="Access Key ID" />
      </InputRow>
      <SecretInput destination={destination} source="secretAccessKey" label="Secret Access Key" />
    </>
  );
}

const PARTLY_HIDDEN = 'Stored, and shown only in part. To change it, replace it whole.';

function urlNote({ destination }: Props, usual: string): string {
  return destination?.url?.includes('…') ? PARTLY_HIDDEN : usual;
}

function SlackInputs(props: Props): ReactElement {
  return (
    <UrlInput
      label="Webhook URL"
      placeholder="https://hooks.slack.com/services/…"
      helperText={urlNote(props, "In your Slack app's Incoming Webhooks, add one for the channel.")}
    />
  );
}

function TeamsInputs(props: Props): ReactElement {
  return (
    <UrlInput
      label="Workflow URL"
      placeholder="https://…"
      helperText={urlNote(
        props,
        "In the channel's Workflows, add one that posts a webhook's alerts.",
      )}
    />
  );
}

function WebhookInputs(props: Props): ReactElement {
  return (
    <>
      <UrlInput
        label="URL"
        placeholder="https://erp.example.com/hooks/almanac"
        helperText={urlNote(props, 'Each delivery is posted here.')}
      />
      <SecretInput
        {...props}
        source="secret"
        label="Signing Secret"
        helperText="It signs each request. Give the receiver the same one."
      />
    </>
  );
}

const INPUTS: Record<DestinationType, (props: Props) => ReactNode> = {
  folder: FolderInputs,
  sftp: SftpInputs,
  s3: S3Inputs,
  slack: SlackInputs,
  teams: TeamsInputs,
  webhook: WebhookInputs,
};

export function SettingsInputs({ destination }: Props): ReactElement {
  const type = useWatch<Draft, 'type'>({ name: 'type' });
  const Inputs = INPUTS[type];
  return (
    <>
      <Inputs destination={destination} />
      {type !== 'folder' && (
        <Alert severity="info" role="note">
          Secrets are stored encrypted and never shown again.
        </Alert>
      )}
    </>
  );
}
