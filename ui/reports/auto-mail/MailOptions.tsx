import type { ReactElement } from 'react';
import type { FileFormat } from '../../../contracts/auto-mail.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { CheckboxInput, InputRow, TextInput } from '../../components/Inputs.tsx';
import { choicesOf } from '../../components/Options.tsx';
import { CheckboxList } from '../form/CheckboxList.tsx';

const FORMATS: Record<FileFormat, string> = { csv: 'CSV', xlsx: 'Excel' };

export function MailOptions(): ReactElement {
  const { isAdmin } = useCurrentUser();
  return (
    <>
      <InputRow>
        <TextInput name="mailCc" label="CC" />
        <TextInput name="mailBcc" label="BCC" />
      </InputRow>
      <CheckboxList row name="attachments" label="Attachments" choices={choicesOf(FORMATS)} />
      <CheckboxInput
        name="skipWhenEmpty"
        label="Skip when empty"
        helperText="No mail goes out for a period without rows."
      />
      {isAdmin && (
        <TextInput
          name="burstColumn"
          label="Split by Column"
          placeholder="manager_email"
          helperText="Each recipient then gets only the rows that hold their address in this column. Only admins can change such a report."
        />
      )}
    </>
  );
}
