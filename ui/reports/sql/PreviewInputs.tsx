import { Box } from '@mui/material';
import type { ReactElement, ReactNode, SyntheticEvent } from 'react';
import { FormProvider, useWatch } from 'react-hook-form';
import { ALL, defaultValueOf, valueText } from '../../../contracts/parameter-values.ts';
import { type GivenValue, isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FormChecks } from '../../components/CheckedForm.tsx';
import { useField } from '../../components/Inputs.tsx';
import { AsUserInput } from '../runs/OwnRowsInputs.tsx';
import { DateInputs, ValueInput } from '../runs/RunInputs.tsx';
import { DraftChoiceField } from './DraftChoiceField.tsx';
import { completeParameters } from './preview-values.ts';
import type { Previewing } from './usePreview.ts';

const COLUMNS = 'repeat(auto-fill, minmax(max(150px, 22%), 1fr))';
const TWO_COLUMNS = { gridColumn: { xs: '1 / -1', sm: 'span 2' } };

function blankOf(parameter: Parameter): string {
  if (parameter.optional) return ALL;
  const preset = defaultValueOf(parameter);
  return preset === null ? 'Choose…' : `Default: ${valueText(preset, 60)}`;
}

function QueryChoiceInput({ parameter }: { parameter: Parameter }): ReactElement {
  const { ref, ...field } = useField<GivenValue | null>(`parameters.${parameter.name}`);
  return (
    <DraftChoiceField
      {...field}
      purpose="preview"
      parameter={parameter}
      label={parameter.label}
      blank={blankOf(parameter)}
      inputRef={ref}
      sx={parameter.multiple ? TWO_COLUMNS : undefined}
    />
  );
}

interface Props {
  preview: Previewing;
  onRun: (event: SyntheticEvent) => void;
}

/** The period and the parameters' values that a preview runs with. */
export function PreviewInputs({ preview, onRun }: Props): ReactNode {
  const { form, methods, needsDates, start } = preview;
  const drafts = useWatch<ReportDefinition, 'parameters'>({ name: 'parameters' });
  const asked = completeParameters(drafts).filter(({ from }) => from === undefined);
  const offersPerson = useCurrentUser().may('seeOthersRows') && isOwnRows(drafts);
  if (!needsDates && asked.length === 0 && !offersPerson) return null;
  return (
    <FormProvider {...methods}>
      <FormChecks value={form.checks}>
        <Box
          // Enter here runs the preview, where it would otherwise save the report.
          onKeyDown={(event) => event.key === 'Enter' && onRun(event)}
          sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: COLUMNS }}
        >
          {needsDates && <DateInputs />}
          {asked.map((each) =>
            each.choicesQuery === undefined ? (
              <ValueInput key={each.name} parameter={each} blankIsDefault />
            ) : (
              <QueryChoiceInput key={each.name} parameter={each} />
            ),
          )}
          {offersPerson && (
            <AsUserInput label="Preview as User" onChosen={() => start()} sx={TWO_COLUMNS} />
          )}
        </Box>
      </FormChecks>
    </FormProvider>
  );
}
