import { Box } from '@mui/material';
import type { ReactElement, SyntheticEvent } from 'react';
import { FormProvider, useWatch } from 'react-hook-form';
import { isOwnRows, parametersInput } from '../../../contracts/parameters.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FormChecks } from '../../components/CheckedForm.tsx';
import { tidyParameters } from '../form/ParametersInput.tsx';
import { AsUserInput } from '../runs/OwnRowsInputs.tsx';
import { DateInputs, ValueInput } from '../runs/RunInputs.tsx';
import type { Previewing } from './usePreview.ts';

const COLUMNS = 'repeat(auto-fill, minmax(max(150px, 22%), 1fr))';
const TWO_COLUMNS = { gridColumn: { xs: '1 / -1', sm: 'span 2' } };

interface Props {
  preview: Previewing;
  onRun: (event: SyntheticEvent) => void;
}

/** The period and the parameters' values that a preview runs with. */
export function PreviewInputs({ preview: { form, methods, start }, onRun }: Props): ReactElement {
  const drafts = useWatch<ReportDefinition, 'parameters'>({ name: 'parameters' });
  const declared = parametersInput.safeParse(tidyParameters(drafts)).data ?? [];
  const asked = declared.filter(({ from }) => from === undefined);
  const offersPerson = useCurrentUser().may('seeOthersRows') && isOwnRows(drafts);
  return (
    <FormProvider {...methods}>
      <FormChecks value={form.checks}>
        <Box
          // Enter here runs the preview, where it would otherwise save the report.
          onKeyDown={(event) => event.key === 'Enter' && onRun(event)}
          sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: COLUMNS }}
        >
          <DateInputs />
          {asked.map((each) => (
            <ValueInput key={each.name} parameter={each} blankIsDefault />
          ))}
          {offersPerson && (
            <AsUserInput label="Preview as User" onChange={() => start()} sx={TWO_COLUMNS} />
          )}
        </Box>
      </FormChecks>
    </FormProvider>
  );
}
