import { Alert, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { SelectInput, TextInput, useDataProvider } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import { type Grant, grantAccess, grantMessages } from '../../contracts/grants.ts';
import { refreshAll } from '../api/query-client.ts';
import { formatDateTime } from '../components/format.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { DateTimeInput, InputRow } from '../components/Inputs.tsx';
import { ACCESS_LEVEL_LABELS, choicesOf, RESOURCE_TYPE_LABELS } from '../components/labels.ts';
import type { EditorProps } from '../components/record-dialogs.tsx';
import { expiryOf, findGrant, type GrantValues, termsOf, useHeldGrant } from './held-grant.ts';
import { GranteeInput, ResourceInput } from './pickers.tsx';

const REPORT_NOTE =
  'Read views, write also edits, and execute also runs. Execute includes write, so whoever may ' +
  'run a report may change its SQL, and with that read any table. Lock the report to prevent this.';
const UPLOAD_NOTE =
  'Everyone but auditors may upload, unless the configuration is restricted. Then read shows it, ' +
  'and execute allows uploading. Only administrators edit it.';

function HolderInputs(): ReactElement {
  const { setValue } = useFormContext<GrantValues>();
  const type = useWatch<GrantValues, 'resourceType'>({ name: 'resourceType' });
  return (
    <>
      <GranteeInput label="User" />
      <SelectInput
        isRequired
        source="resourceType"
        label="Resource Type"
        choices={choicesOf(RESOURCE_TYPE_LABELS)}
        onChange={() => setValue('resourceId', null)}
      />
      <ResourceInput type={type} />
    </>
  );
}

function describeHeld({ accessLevel, expiresAt, expired }: Grant): string {
  const held = `The current grant is ${accessLevel} access`;
  if (!expiresAt) return `${held}, with no expiry.`;
  return `${held}${expired ? ', which expired on' : ' until'} ${formatDateTime(expiresAt)}.`;
}

function TermsInputs({ isEdit }: { isEdit: boolean }): ReactElement {
  const type = useWatch<GrantValues, 'resourceType'>({ name: 'resourceType' });
  const { held, onExpiryTyped } = useHeldGrant();
  return (
    <>
      {(held || isEdit) && (
        <Typography role="status" variant="body2">
          {held ? describeHeld(held) : 'There is no grant any more. Saving gives a new one.'}
        </Typography>
      )}
      <InputRow>
        <SelectInput
          isRequired
          source="accessLevel"
          label="Access Level"
          choices={choicesOf(ACCESS_LEVEL_LABELS)}
        />
        <DateTimeInput
          source="expiresAt"
          label="Expires"
          type="datetime-local"
          onTyped={onExpiryTyped}
          helperText="Optional. In your own time zone."
        />
      </InputRow>
      <Alert severity="info" role="note">
        {type === 'master_upload' ? UPLOAD_NOTE : REPORT_NOTE}
      </Alert>
      <TextInput source="reason" label="Reason" helperText="Optional. Kept in the audit trail." />
    </>
  );
}

function valuesOf(grant: Grant | null): GrantValues {
  return {
    userId: grant?.userId ?? null,
    resourceType: grant?.resourceType ?? 'auto_mail',
    resourceId: grant?.resourceId ?? null,
    ...termsOf(grant),
    held: grant,
  };
}

function toInput(values: GrantValues): object {
  return {
    ...values,
    expiresAt: expiryOf(values),
    reason: values.reason || null,
  };
}

export function GrantDialog({ record: editing, onClose }: EditorProps<Grant>): ReactElement {
  const dataProvider = useDataProvider();
  return (
    <FormDialog
      title={editing ? 'Edit Access' : 'Grant Access'}
      subtitle={
        editing
          ? `${editing.userName} on ${editing.resourceName}`
          : 'This replaces any grant that the user already has on the resource.'
      }
      schema={grantAccess}
      defaultValues={valuesOf(editing ?? null)}
      toInput={toInput}
      submitLabel={editing ? 'Save' : 'Grant Access'}
      onClose={onClose}
      onSubmit={async (data, { held }) => {
        const current = await findGrant(dataProvider, data.userId, data.resourceId);
        if (current?.id !== held?.id || current?.grantedAt !== held?.grantedAt) {
          refreshAll();
          throw new Error(current ? grantMessages.otherTerms : grantMessages.revokedMeanwhile);
        }
        await dataProvider.create('access-control', { data });
      }}
      success={`Access ${editing ? 'updated' : 'granted'} successfully!`}
    >
      {!editing && <HolderInputs />}
      <TermsInputs isEdit={editing !== undefined} />
    </FormDialog>
  );
}
