import type { ReactElement } from 'react';
import { TextInput, useNotify } from 'react-admin';
import {
  type AutoMailDefinition,
  autoMailInput,
  type AutoMailReport,
  TEMPLATE_VARIABLES,
} from '../../../contracts/auto-mail.ts';
import { changedZone } from '../../../contracts/time-zones.ts';
import { useSave } from '../../api/useSave.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { InputRow } from '../../components/Inputs.tsx';
import { LockInput, NameInputs, ReasonInput } from '../form/CommonInputs.tsx';
import { MoreOptions } from '../../components/MoreOptions.tsx';
import { RESOURCES } from '../kinds.ts';
import { tidyParameters } from '../parameters/drafts.ts';
import { QueryInput } from '../sql/QueryInput.tsx';
import { type FormValues, formValuesOf } from './form-values.ts';
import { MailOptions } from './MailOptions.tsx';
import { ScheduleInputs } from './schedule/ScheduleInputs.tsx';

const WORDS = {
  create: {
    title: 'Create Auto Mail Report',
    submitLabel: 'Create Report',
    success: 'Report created successfully!',
  },
  edit: {
    title: 'Edit Auto Mail Report',
    submitLabel: 'Update Report',
    success: 'Report updated successfully!',
  },
};
const VARIABLES = TEMPLATE_VARIABLES.map((name) => `{{${name}}}`).join(', ');

interface Props {
  /** What the form starts with. */
  initial: AutoMailDefinition;
  /** The report to change. Without one, a new report is made. */
  editing?: AutoMailReport;
  onClose: () => void;
}

export function AutoMailDialog({ initial, editing, onClose }: Props): ReactElement {
  const notify = useNotify();
  const save = useSave(RESOURCES.auto_mail, editing);
  const { success, ...words } = WORDS[editing ? 'edit' : 'create'];
  // Whatever decides who gets which rows is never out of sight.
  const hasAudience = initial.mailCc.length + initial.mailBcc.length > 0 || !!initial.burstColumn;
  return (
    <FormDialog
      {...words}
      size="md"
      schema={autoMailInput}
      defaultValues={formValuesOf(initial)}
      toInput={(values: FormValues) => ({
        ...values,
        timeZone: changedZone(values.timeZone, editing?.timeZone),
        parameters: tidyParameters(values.parameters),
      })}
      onSubmit={async (body, { reason }) => {
        await save({ ...body, reason: reason || undefined });
        notify(success, { type: 'success' });
      }}
      onClose={onClose}
    >
      <NameInputs />
      <InputRow>
        <TextInput source="mailFrom" label="Mail From" placeholder="reports@example.com" />
        <TextInput source="mailTo" label="Mail To" helperText="Separate addresses with commas." />
      </InputRow>
      <TextInput source="mailSubject" label="Mail Subject" />
      <TextInput
        multiline
        minRows={2}
        maxRows={10}
        source="mailBody"
        label="Mail Body"
        helperText={`Subject and body may use ${VARIABLES}.`}
      />
      <QueryInput kind="auto_mail" reportId={editing?.id} />
      <ScheduleInputs reportId={editing?.id} />
      <MoreOptions
        summary="CC, BCC, attachments and more"
        fields={['mailCc', 'mailBcc', 'burstColumn', 'locked', 'reason']}
        startOpen={hasAudience}
      >
        <MailOptions />
        <LockInput />
        {editing && <ReasonInput />}
      </MoreOptions>
    </FormDialog>
  );
}
