// The inputs of a report's mail, for the dialog and the editor.
import type { ReactElement } from 'react';
import { BooleanInput, CheckboxGroupInput, TextInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { TEMPLATE_VARIABLES } from '../../../contracts/templates.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { choicesOf, FORMAT_LABELS } from '../../components/labels.ts';
import { TemplateInput } from '../form/TemplateInput.tsx';

const VARIABLES = TEMPLATE_VARIABLES.map((name) => `{{${name}}}`).join(', ');
const HINT = `Subject and body may use ${VARIABLES}, and {{row.COLUMN}} for a value of the first row.`;

/** An input of one line would drop the line breaks of a pasted column of addresses. */
const ADDRESS_LIST = { multiline: true, maxRows: 4 };

const WATCHED = 'The admins are told of outside recipients and a changed sender.';

export function AddressInputs(): ReactElement {
  const isWatched = !useCurrentUser().may('changeGuardedReports');
  return (
    <>
      <TextInput
        source="mailFrom"
        label="Mail From"
        placeholder="reports@example.com"
        helperText={isWatched && WATCHED}
      />
      <TextInput
        {...ADDRESS_LIST}
        source="mailTo"
        label="Mail To"
        helperText="Separate addresses with commas or semicolons."
      />
    </>
  );
}

export function MessageInputs(): ReactElement {
  const isMarkdown = useWatch({ name: 'mailFormat' }) === 'markdown';
  return (
    <>
      <TemplateInput source="mailSubject" label="Mail Subject" isChecked={isMarkdown} />
      <TemplateInput
        multiline
        minRows={2}
        maxRows={10}
        source="mailBody"
        label="Mail Body"
        isChecked={isMarkdown}
        helperText={isMarkdown ? `Markdown, such as **bold**. ${HINT}` : HINT}
      />
    </>
  );
}

export function MailOptions(): ReactElement {
  const { may } = useCurrentUser();
  return (
    <>
      <InputRow>
        <TextInput {...ADDRESS_LIST} source="mailCc" label="CC" />
        <TextInput {...ADDRESS_LIST} source="mailBcc" label="BCC" />
      </InputRow>
      <CheckboxGroupInput
        source="attachments"
        label="Attachments"
        choices={choicesOf(FORMAT_LABELS)}
        parse={(ticked: string[]) => ticked.toSorted()}
      />
      <BooleanInput
        source="mailFormat"
        label="Markdown"
        format={(format: string) => format === 'markdown'}
        parse={(isOn: boolean) => (isOn ? 'markdown' : 'text')}
        helperText="Without it, the body goes out exactly as it is typed."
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
