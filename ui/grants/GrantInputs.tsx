import Alert from '@mui/material/Alert';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { SelectInput, TextInput } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import type { Grant } from '../../contracts/grants.ts';
import { formatDateTime } from '../components/format.ts';
import { DateTimeInput, InputRow } from '../components/Inputs.tsx';
import { ACCESS_LEVEL_LABELS, choicesOf, RESOURCE_TYPE_LABELS } from '../components/labels.ts';
import { type GrantValues, useHeldGrant } from './held-grant.ts';
import { GranteeInput, ResourceInput } from './pickers.tsx';

const REPORT_NOTE =
  'Read views, write also edits, and execute also runs. Execute includes write, so whoever may ' +
  'run a report may change its SQL, and with that read any table. Lock the report to prevent this.';
const UPLOAD_NOTE =
  'Everyone but auditors may upload, unless the configuration is restricted. Then read shows it, ' +
  'and execute allows uploading. Only administrators edit it.';

export function HolderInputs(): ReactElement {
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

export function TermsInputs({ isEdit }: { isEdit: boolean }): ReactElement {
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
