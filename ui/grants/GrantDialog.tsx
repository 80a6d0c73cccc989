import { Alert, Checkbox, FormControlLabel, MenuItem, TextField, Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { SelectInput, TextInput, useDataProvider } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import { z } from 'zod';
import { line } from '../../contracts/fields.ts';
import { type Grant, grantAccess, grantMessages } from '../../contracts/grants.ts';
import { refreshAll } from '../api/query-client.ts';
import { formatDateTime } from '../components/format.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { DateTimeInput, InputRow, useField } from '../components/Inputs.tsx';
import { ACCESS_LEVEL_LABELS, choicesOf, TARGET_TYPE_LABELS } from '../components/labels.ts';
import type { EditorProps } from '../components/record-dialogs.tsx';
import type { LossProps } from '../leavers/useLeaverOffer.tsx';
import { expiryOf, findGrant, type GrantValues, termsOf, useHeldGrant } from './held-grant.ts';
import { GranteeInput, GroupInput, ResourceInput } from './pickers.tsx';
import {
  accessInWords,
  givesEditing,
  holderName,
  isReport,
  isRunOnly,
  LEVEL_NOTES,
} from './terms.ts';

/** The contract would ask for a user, whose input is not on the screen. */
const grantToGroup = z
  .looseObject({
    groupId: line('Please select a group'),
    resourceId: line(grantMessages.resourceRequired),
  })
  .transform((input): unknown => input)
  .pipe(grantAccess);

interface HolderProps {
  isForGroup: boolean;
  onSwitch: (isForGroup: boolean) => void;
}

function HolderInputs({ isForGroup, onSwitch }: HolderProps): ReactElement {
  const { setValue } = useFormContext<GrantValues>();
  const type = useWatch<GrantValues, 'resourceType'>({ name: 'resourceType' });
  return (
    <>
      <InputRow>
        <TextField
          select
          label="Grant To"
          value={isForGroup ? 'group' : 'user'}
          onChange={({ target }) => {
            setValue(isForGroup ? 'groupId' : 'userId', null);
            onSwitch(target.value === 'group');
          }}
        >
          <MenuItem value="user">One person</MenuItem>
          <MenuItem value="group">A group</MenuItem>
        </TextField>
        <SelectInput
          isRequired
          source="resourceType"
          label="Resource Type"
          choices={choicesOf(TARGET_TYPE_LABELS)}
          onChange={({ target }) => {
            setValue('resourceId', null);
            if (target.value === 'data_source') setValue('accessLevel', 'read');
          }}
        />
      </InputRow>
      {isForGroup ? <GroupInput label="Group" /> : <GranteeInput label="User" />}
      <ResourceInput type={type} />
    </>
  );
}

function describeHeld(grant: Grant): string {
  const { expiresAt, expired } = grant;
  const held = `The current grant is ${accessInWords(grant)}`;
  if (!expiresAt) return `${held}, with no expiry.`;
  return `${held}${expired ? ', which expired on' : ' until'} ${formatDateTime(expiresAt)}.`;
}

function RunOnlyInput(): ReactElement {
  const { value, onChange } = useField<boolean>('runOnly');
  return (
    <FormControlLabel
      label="Run only, without editing or deleting"
      sx={{ my: -1 }}
      control={<Checkbox size="small" checked={value} onChange={(_, isOn) => onChange(isOn)} />}
    />
  );
}

function TermsInputs({ isEdit }: { isEdit: boolean }): ReactElement {
  const [type, level] = useWatch<GrantValues, ['resourceType', 'accessLevel']>({
    name: ['resourceType', 'accessLevel'],
  });
  const { held, onExpiryTyped } = useHeldGrant();
  const levels = type === 'data_source' ? { read: ACCESS_LEVEL_LABELS.read } : ACCESS_LEVEL_LABELS;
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
          choices={choicesOf(levels)}
        />
        <DateTimeInput
          source="expiresAt"
          label="Expires"
          type="datetime-local"
          onTyped={onExpiryTyped}
          helperText="Optional. In your own time zone."
        />
      </InputRow>
      {isReport(type) && level === 'execute' && <RunOnlyInput />}
      <Alert severity="info" role="note">
        {LEVEL_NOTES[type]}
      </Alert>
      <TextInput source="reason" label="Reason" helperText="Optional. Kept in the audit trail." />
    </>
  );
}

function valuesOf(grant: Grant | null): GrantValues {
  return {
    userId: grant?.userId ?? null,
    groupId: grant?.groupId ?? null,
    resourceType: grant?.resourceType ?? 'auto_mail',
    resourceId: grant?.resourceId ?? null,
    ...termsOf(grant),
    held: grant,
  };
}

function toInput(values: GrantValues): object {
  return {
    ...values,
    runOnly: values.accessLevel === 'execute' ? isRunOnly(values) : undefined,
    expiresAt: expiryOf(values),
    reason: values.reason || null,
  };
}

export function GrantDialog(props: EditorProps<Grant> & LossProps): ReactElement {
  const { record: editing, onEditingLost, onClose } = props;
  const dataProvider = useDataProvider();
  const [isForGroup, setForGroup] = useState(Boolean(editing?.groupId));
  return (
    <FormDialog<GrantValues, z.infer<typeof grantAccess>>
      title={editing ? 'Edit Access' : 'Grant Access'}
      subtitle={
        editing
          ? `${holderName(editing)} on ${editing.resourceName}`
          : `This replaces any grant that the ${isForGroup ? 'group' : 'user'} already has on the resource.`
      }
      schema={isForGroup ? grantToGroup : grantAccess}
      defaultValues={valuesOf(editing ?? null)}
      toInput={toInput}
      submitLabel={editing ? 'Save' : 'Grant Access'}
      onClose={onClose}
      onSubmit={async (data, values) => {
        const { held } = values;
        const current = await findGrant(dataProvider, values);
        if (current?.id !== held?.id || current?.grantedAt !== held?.grantedAt) {
          refreshAll();
          throw new Error(current ? grantMessages.otherTerms : grantMessages.revokedMeanwhile);
        }
        await dataProvider.create('access-control', { data });
        if (held && givesEditing(held) && !givesEditing(values)) onEditingLost([held]);
      }}
      success={`Access ${editing ? 'updated' : 'granted'} successfully!`}
    >
      {!editing && <HolderInputs isForGroup={isForGroup} onSwitch={setForGroup} />}
      <TermsInputs isEdit={editing !== undefined} />
    </FormDialog>
  );
}
