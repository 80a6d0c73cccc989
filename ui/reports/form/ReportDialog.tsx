import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { BooleanInput, SelectInput, TextInput } from 'react-admin';
import type { z } from 'zod';
import type { InstantReport, ReportDefinition, ReportKind } from '../../../contracts/reports.ts';
import { changedZone } from '../../../contracts/time-zones.ts';
import { useSave } from '../../api/hooks.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { InputRow, MoreOptions } from '../../components/Inputs.tsx';
import { RESOURCE_TYPE_LABELS } from '../../components/labels.ts';
import { RESOURCES } from '../kinds.ts';
import { ReasonInput, useDataSources } from './inputs.tsx';
import { tidyParameters } from './ParametersInput.tsx';

export interface ReportFormProps<Definition> {
  /** What the form starts with. */
  initial: Definition;
  /** The report to change. Without one, a new report is made. */
  editing?: InstantReport;
  onClose: () => void;
}

interface Props extends ReportFormProps<Pick<ReportDefinition, 'timeZone' | 'parameters'>> {
  kind: ReportKind;
  schema: z.ZodType<object>;
  success: string;
  failure?: string;
  /** What this kind of report has under More Options. */
  options: ComponentProps<typeof MoreOptions>;
  children: ReactNode;
}

/** The form that creates or edits either kind of report, around the inputs of that kind. */
export function ReportDialog(props: Props): ReactElement {
  const { kind, initial, editing, options, children, ...dialog } = props;
  const save = useSave(RESOURCES[kind], editing);
  const sources = useDataSources();
  const mayLock = useCurrentUser().may('changeGuardedReports');
  return (
    <FormDialog
      {...dialog}
      size="md"
      title={`${editing ? 'Edit' : 'Create'} ${RESOURCE_TYPE_LABELS[kind]}`}
      submitLabel={editing ? 'Update Report' : 'Create Report'}
      defaultValues={{ ...initial, reason: '' }}
      toInput={(values: Props['initial'] & { reason: string }) => ({
        ...values,
        timeZone: changedZone(values.timeZone, editing?.timeZone),
        parameters: tidyParameters(values.parameters),
      })}
      onSubmit={(body, { reason }) => save({ ...body, reason: reason || undefined })}
    >
      <InputRow>
        <TextInput source="name" label="Report Name" autoFocus autoComplete="off" />
        {sources.length > 1 && (
          <SelectInput isRequired source="dataSourceId" label="Data Source" choices={sources} />
        )}
      </InputRow>
      {children}
      <MoreOptions {...options} fields={[...options.fields, 'locked', 'reason']}>
        {options.children}
        {mayLock && (
          <BooleanInput
            source="locked"
            label="Locked"
            helperText="Only admins can change or delete a locked report. Others can still run it."
          />
        )}
        {editing && <ReasonInput />}
      </MoreOptions>
    </FormDialog>
  );
}
