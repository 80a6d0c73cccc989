import type { ReactElement } from 'react';
import { BooleanInput } from 'react-admin';
import { instantReportInput, type ReportDefinition } from '../../../contracts/reports.ts';
import { TimeZoneInput } from '../form/inputs.tsx';
import { ReportDialog, type ReportFormProps } from '../form/ReportDialog.tsx';
import { QueryInput } from '../sql/QueryInput.tsx';

export function InstantReportDialog(props: ReportFormProps<ReportDefinition>): ReactElement {
  const verb = props.editing ? 'update' : 'create';
  const initial = { isActive: true, ...props.initial };
  const options = (
    <>
      <TimeZoneInput helperText="Timestamps that carry a zone are shown in this one." />
      <BooleanInput
        source="isActive"
        label="Active"
        helperText="An inactive report cannot be run."
      />
    </>
  );
  return (
    <ReportDialog
      {...props}
      kind="instant_report"
      schema={instantReportInput}
      initial={initial}
      success={
        props.editing
          ? 'Instant report updated successfully!'
          : 'Instant report created successfully!'
      }
      failure={`Failed to ${verb} instant report. Please try again.`}
      options={{ summary: 'Time zone, status and more', fields: ['timeZone'], children: options }}
    >
      <QueryInput kind="instant_report" reportId={props.editing?.id} />
    </ReportDialog>
  );
}
