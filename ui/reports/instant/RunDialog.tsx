import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { executeRequest, type Execution } from '../../../contracts/executions.ts';
import { sectionName } from '../../../contracts/layout.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { useActions } from '../../api/data-provider.ts';
import { CodeBlock } from '../../components/CodeBlock.tsx';
import { FormDialog } from '../../components/FormDialog.tsx';
import { RangeInputs, ValueInput } from '../runs/RunInputs.tsx';

type Values = Period & { parameters: Record<string, string | null> };

interface RunProps {
  report: InstantReport;
  onStarted: (execution: Execution) => void;
  onClose: () => void;
}

export function RunDialog({ report, onStarted, onClose }: RunProps): ReactElement {
  const presets = report.parameters.map((each) => [each.name, each.default?.toString() ?? null]);
  const blank: Values = { startDate: '', endDate: '', parameters: Object.fromEntries(presets) };
  const { executeReport } = useActions();
  return (
    <FormDialog
      title="Run Report"
      subtitle={report.name}
      submitLabel="Run Report"
      schema={executeRequest}
      defaultValues={blank}
      onSubmit={async (body) => onStarted(await executeReport(report.id, body))}
      onClose={onClose}
    >
      <RangeInputs timeZone={report.timeZone} />
      {report.parameters.length > 0 && (
        <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: { sm: '1fr 1fr' } }}>
          {report.parameters.map((each) => (
            <ValueInput key={each.name} parameter={each} blankIsDefault={each.type !== 'text'} />
          ))}
        </Box>
      )}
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
