import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { executeRequest, type Execution } from '../../../contracts/executions.ts';
import { sectionName } from '../../../contracts/layout.ts';
import { resolvedValueOf, type ResolvedValue } from '../../../contracts/parameter-values.ts';
import { isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { useActions } from '../../api/data-provider.ts';
import { CodeBlock } from '../../components/CodeBlock.tsx';
import { FormDialog } from '../../components/FormDialog.tsx';
import { OwnRowsInputs } from '../runs/OwnRowsInputs.tsx';
import { RangeInputs, ValueInput } from '../runs/RunInputs.tsx';

type Values = Period & {
  parameters: Record<string, ResolvedValue | null>;
  asUserId: string | null;
};

function presetOf(declared: Parameter): ResolvedValue | null {
  return declared.default === undefined ? null : resolvedValueOf(declared, declared.default);
}

interface RunProps {
  report: InstantReport;
  onStarted?: (execution: Execution) => void;
  onClose: () => void;
}

export function RunDialog({ report, onStarted, onClose }: RunProps): ReactElement {
  const asked = report.parameters.filter(({ from }) => from === undefined);
  const parameters = Object.fromEntries(asked.map((each) => [each.name, presetOf(each)]));
  const blank: Values = { startDate: '', endDate: '', parameters, asUserId: null };
  const { executeReport } = useActions();
  return (
    <FormDialog
      title="Run Report"
      subtitle={report.name}
      submitLabel="Run Report"
      schema={executeRequest}
      defaultValues={blank}
      onSubmit={(body) => executeReport(report.id, body).then(onStarted)}
      onClose={onClose}
    >
      <RangeInputs report={report} />
      {asked.length > 0 && (
        <Box
          sx={{ display: 'grid', gap: 2, gridTemplateColumns: { sm: 'repeat(2, minmax(0, 1fr))' } }}
        >
          {asked.map((each) => (
            <ValueInput
              key={each.name}
              parameter={each}
              blankIsDefault={each.type !== 'text' && !each.multiple}
            />
          ))}
        </Box>
      )}
      {isOwnRows(report.parameters) && <OwnRowsInputs reportId={report.id} />}
      {report.sections.map(({ query }, index, { length }) => (
        <div key={index}>
          <Box sx={{ mb: 0.75, fontSize: 13, fontWeight: 550 }}>
            {length > 1 ? sectionName(report, index) : 'Query'}
          </Box>
          <CodeBlock>{query}</CodeBlock>
        </div>
      ))}
    </FormDialog>
  );
}
