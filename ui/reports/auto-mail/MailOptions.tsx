import type { ReactElement } from 'react';
import { BooleanInput, CheckboxGroupInput, TextInput } from 'react-admin';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { FORMAT_LABELS } from './form-values.ts';

const FORMATS = Object.entries(FORMAT_LABELS).map(([id, name]) => ({ id, name }));

export function MailOptions(): ReactElement {
  const { may } = useCurrentUser();
  return (
    <>
      <InputRow>
        <TextInput source="mailCc" label="CC" />
        <TextInput source="mailBcc" label="BCC" />
      </InputRow>
      <CheckboxGroupInput
        source="attachments"
        label="Attachments"
        choices={FORMATS}
        parse={(ticked: string[]) => ticked.toSorted()}
      />
      <BooleanInput
        source="skipWhenEmpty"
        label="Skip when empty"
        helperText="No mail goes out for a period without rows."
      />
      {may('changeGuardedReports') && (
        <TextInput
          source="burstColumn"
          label="Split by Column"
          placeholder="manager_email"
          helperText="Each recipient then gets only the rows that hold their address in this column. Only admins can change such a report."
        />
      )}
    </>
  );
}
