// The inputs of a report's mail, for the dialog and the editor.
import { Alert } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { BooleanInput, CheckboxGroupInput, TextInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { splitDefinition } from '../../../contracts/splits.ts';
import { TEMPLATE_VARIABLES } from '../../../contracts/templates.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { choicesOf, FORMAT_LABELS } from '../../components/labels.ts';
import type { Draft } from '../form/draft.ts';
import { TemplateInput } from '../form/TemplateInput.tsx';
import { GroupsInput } from './GroupsInput.tsx';
import { type ColumnsProps, SplitInputs } from './SplitInputs.tsx';
import { type TypedAudience, useTypedAudience } from './useTypedAudience.ts';

const VARIABLES = TEMPLATE_VARIABLES.map((name) => `{{${name}}}`).join(', ');
const HINT = `Subject and body may use ${VARIABLES}, and {{row.COLUMN}} for a value of the first row.`;

/** An input of one line would drop the line breaks of a pasted column of addresses. */
const ADDRESS_LIST = { multiline: true, maxRows: 4 };

const WATCHED = 'The admins are told of outside recipients and a changed sender.';

/** The fields of `MailOptions`. */
export const OPTION_FIELDS = [
  ...['mailCc', 'mailBcc', 'mailGroupIds', 'attachments'],
  ...splitDefinition.keyof().options,
];

/** The options that decide who gets which rows can be folded away, so Mail To tells of them. */
function mailToHint({ fromData, split, groups, destinations }: TypedAudience): string {
  const sentences = [
    fromData ? 'Leave this empty' : 'Separate addresses with commas or semicolons',
    fromData ? `The mail goes to ${split.charAt(0).toLowerCase()}${split.slice(1)}` : split,
    groups && `It also goes to the members of ${groups}`,
    destinations && `It also goes to ${destinations}`,
  ];
  return `${sentences.filter(Boolean).join('. ')}.`;
}

export function AddressInputs(): ReactElement {
  const audience = useTypedAudience();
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
        placeholder={audience.fromData ? 'Everyone in the data' : undefined}
        helperText={mailToHint(audience)}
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

function SkipInputs(): ReactElement {
  const isAlert = useWatch({ name: ['skipWhenEmpty', 'onlyWhenChanged'] }).every(Boolean);
  return (
    <>
      <BooleanInput
        source="skipWhenEmpty"
        label="Skip when empty"
        helperText="No mail goes out for a period without rows."
      />
      <BooleanInput
        source="onlyWhenChanged"
        label="Only when changed"
        helperText={
          'A scheduled result that equals the last one sent is skipped. With "Skip when empty", this makes an alert.'
        }
      />
      {isAlert && (
        <Alert severity="info" role="status">
          This is an alert: it goes out when the query has rows, and again only when they change.
        </Alert>
      )}
    </>
  );
}

const COPY_FIELDS = ['mailCc', 'mailBcc', 'mailGroupIds'] as const;

/** Recipients from the data rule these out. What they already hold stays in sight, to be emptied. */
function CopyInputs(): ReactNode {
  const { fromData } = useTypedAudience();
  const values = useWatch<Draft, typeof COPY_FIELDS>({ name: COPY_FIELDS });
  const isFilled = values.some((value) => Boolean(value?.length));
  // They must not vanish while the last character is deleted.
  const [wasFilled, setWasFilled] = useState(false);
  const isInTheWay = fromData && (isFilled || wasFilled);
  if (isInTheWay !== wasFilled) setWasFilled(isInTheWay);
  if (fromData && !isInTheWay) return null;
  return (
    <>
      <InputRow>
        <TextInput {...ADDRESS_LIST} source="mailCc" label="CC" />
        <TextInput {...ADDRESS_LIST} source="mailBcc" label="BCC" />
      </InputRow>
      <GroupsInput />
      {fromData && isFilled && (
        <Alert severity="warning" role="status">
          With recipients from the data, CC, BCC and Groups must be empty. For copies, use CC
          Column.
        </Alert>
      )}
    </>
  );
}

export function MailOptions({ columns }: ColumnsProps): ReactElement {
  const { may } = useCurrentUser();
  return (
    <>
      <CopyInputs />
      {may('changeGuardedReports') && <SplitInputs columns={columns} />}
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
      <SkipInputs />
    </>
  );
}
