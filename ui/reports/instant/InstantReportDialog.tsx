import type { ReactElement } from 'react';
import { BooleanInput, useNotify } from 'react-admin';
import {
  type InstantReport,
  instantReportInput,
  type ReportDefinition,
} from '../../../contracts/reports.ts';
import { changedZone } from '../../../contracts/time-zones.ts';
import { useSave } from '../../api/useSave.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { LockInput, NameInputs, ReasonInput, TimeZoneInput } from '../form/CommonInputs.tsx';
import { MoreOptions } from '../../components/MoreOptions.tsx';
import { RESOURCES } from '../kinds.ts';
import { tidyParameters } from '../parameters/drafts.ts';
import { QueryInput } from '../sql/QueryInput.tsx';

const WORDS = {
  create: {
    title: 'Create Instant Report',
    submitLabel: 'Create Report',
    success: 'Instant report created successfully!',
    failure: 'Failed to create instant report. Please try again.',
  },
  edit: {
    title: 'Edit Instant Report',
    submitLabel: 'Update Report',
    success: 'Instant report updated successfully!',
    failure: 'Failed to update instant report. Please try again.',
  },
};

interface Props {
  /** What the form starts with. */
  initial: ReportDefinition;
  /** The report to change. Without one, a new report is made. */
  editing?: InstantReport;
  onClose: () => void;
}

export function InstantReportDialog({ initial, editing, onClose }: Props): ReactElement {
  const notify = useNotify();
  const save = useSave(RESOURCES.instant_report, editing);
  const { success, ...words } = WORDS[editing ? 'edit' : 'create'];
  return (
    <FormDialog
      {...words}
      size="md"
      schema={instantReportInput}
      defaultValues={{ isActive: true, ...initial, reason: '' }}
      toInput={(values: ReportDefinition & { isActive: boolean; reason: string }) => ({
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
      <QueryInput kind="instant_report" reportId={editing?.id} />
      <MoreOptions summary="Time zone, status and more" fields={['timeZone', 'locked', 'reason']}>
        <TimeZoneInput helperText="Timestamps that carry a zone are shown in this one." />
        <BooleanInput
          source="isActive"
          label="Active"
          helperText="An inactive report cannot be run."
        />
        <LockInput />
        {editing && <ReasonInput />}
      </MoreOptions>
    </FormDialog>
  );
}
