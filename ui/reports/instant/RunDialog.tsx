import type { ReactElement } from 'react';
import { isOwnRows } from '../../../contracts/parameters.ts';
import { type InstantReport, usesDates } from '../../../contracts/reports.ts';
import { useActions } from '../../api/data-provider.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { useShowRun } from '../page/shown-run.ts';
import { useSavedChoices } from '../runs/ChoiceInput.tsx';
import { OwnRowsInputs } from '../runs/OwnRowsInputs.tsx';
import { Queries } from '../runs/Queries.tsx';
import {
  blankForm,
  type ExecuteBody,
  requestOf,
  type RunForm,
  runSchema,
} from '../runs/run-form.ts';
import { RangeInputs, ValueGrid } from '../runs/RunInputs.tsx';

interface RunProps {
  report: InstantReport;
  onClose: () => void;
}

/** Starts a run, and leads to the report's page, which shows it. */
export function RunDialog({ report, onClose }: RunProps): ReactElement {
  const { executeReport } = useActions();
  const choices = useSavedChoices('instant_report', report);
  const showRun = useShowRun(report);
  return (
    <FormDialog<RunForm, ExecuteBody>
      title="Run Report"
      subtitle={report.name}
      submitLabel="Run Report"
      schema={runSchema(report)}
      defaultValues={blankForm(report)}
      toInput={(values) => requestOf(report, values)}
      onSubmit={async (body, { period }) =>
        showRun(await executeReport(report.id, body), { period, isFromDialog: true })
      }
      onClose={onClose}
    >
      {usesDates(report) && <RangeInputs report={report} />}
      <ValueGrid choices={choices} />
      {isOwnRows(report.parameters) && <OwnRowsInputs reportId={report.id} />}
      <Queries report={report} />
    </FormDialog>
  );
}
