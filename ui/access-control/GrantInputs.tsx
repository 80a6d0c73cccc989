import Alert from '@mui/material/Alert';
import type { ReactElement } from 'react';
import { useWatch } from 'react-hook-form';
import type { AccessLevel, ResourceType } from '../../contracts/grants.ts';
import type { User } from '../../contracts/users.ts';
import { InputRow, SelectInput, TextInput } from '../components/Inputs.tsx';
import { ACCESS_LEVEL_LABELS, RESOURCE_TYPE_LABELS } from '../components/labels.ts';
import { choicesOf } from '../components/Options.tsx';
import { RecordPicker } from '../components/RecordPicker.tsx';
import { useField } from '../components/useField.ts';
import { GRANTEES } from './grantees.ts';

interface Resource {
  id: string;
  name: string;
}

/** The picked records are held under the contract's names, so that its errors find their inputs. */
export interface GrantValues {
  userId: User | null;
  resourceType: ResourceType;
  resourceId: Resource | null;
  accessLevel: AccessLevel;
  expiresAt: string;
  reason: string;
}

const RESOURCES: Record<ResourceType, string> = {
  auto_mail: 'reports/auto-mail',
  instant_report: 'reports/instant',
  master_upload: 'uploads',
};

const REPORT_NOTE =
  'Read views, write also edits, and execute also runs. Execute includes write, so whoever may ' +
  'run a report may change its SQL, and with that read any table. Lock the report to prevent this.';
const UPLOAD_NOTE =
  'Everyone but auditors may upload, unless the configuration is restricted. Then read shows it, ' +
  'and execute allows uploading. Only administrators edit it.';

export function GrantInputs(): ReactElement {
  const user = useField<User | null>('userId');
  const resource = useField<Resource | null>('resourceId');
  const type = useWatch<GrantValues, 'resourceType'>({ name: 'resourceType' });
  return (
    <>
      <RecordPicker label="User" {...GRANTEES} {...user} />
      <SelectInput
        name="resourceType"
        label="Resource Type"
        choices={choicesOf(RESOURCE_TYPE_LABELS)}
        onChosen={() => resource.onChange(null)}
      />
      <RecordPicker
        key={type}
        label="Resource"
        resource={RESOURCES[type]}
        nameOf={({ name }) => name}
        {...resource}
      />
      <InputRow>
        <SelectInput
          name="accessLevel"
          label="Access Level"
          choices={choicesOf(ACCESS_LEVEL_LABELS)}
        />
        <TextInput
          name="expiresAt"
          label="Expires"
          type="datetime-local"
          helperText="Optional. In your own time zone."
        />
      </InputRow>
      <Alert severity="info" role="note">
        {type === 'master_upload' ? UPLOAD_NOTE : REPORT_NOTE}
      </Alert>
      <TextInput name="reason" label="Reason" helperText="Optional. Kept in the audit trail." />
    </>
  );
}
