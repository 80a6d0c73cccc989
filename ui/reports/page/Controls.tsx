import PlayArrowRounded from '@mui/icons-material/PlayArrowRounded';
import { Box, Button, Card, CircularProgress, Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { isOwnRows } from '../../../contracts/parameters.ts';
import { type InstantReport, usesDates } from '../../../contracts/reports.ts';
import { CheckedForm, type FormHandle, FormProblem } from '../../components/CheckedForm.tsx';
import { useSavedChoices } from '../runs/ChoiceInput.tsx';
import { OwnRowsInputs } from '../runs/OwnRowsInputs.tsx';
import { askedOf, type RunForm } from '../runs/run-form.ts';
import { PeriodInputs, ValueInputs } from '../runs/RunInputs.tsx';

const ROW = { display: 'flex', flexWrap: 'wrap', alignItems: 'flex-start', gap: 1.5 };
const INPUTS = {
  ...ROW,
  flex: '1 1 280px',
  minWidth: 0,
  '& > *': { flex: '1 1 140px', minWidth: 0, maxWidth: { sm: 240 } },
  '& > .MuiAutocomplete-root, & > :has(.MuiAutocomplete-root)': {
    flexBasis: 200,
    maxWidth: { sm: 360 },
  },
};
/** On a phone the period has a line of its own, so that the two dates share the next. */
const DATED_INPUTS = { ...INPUTS, '& > :first-of-type': { flexBasis: { xs: '100%', sm: 140 } } };
/** The height of an input's label, which stands above it. */
const LABEL_HEIGHT = '24px';

interface Props {
  report: InstantReport;
  form: FormHandle<RunForm>;
}

/** The period and the parameters. Enter in any of them runs the report. */
export function Controls({ report, form }: Props): ReactElement {
  const choices = useSavedChoices('instant_report', report);
  const isDated = usesDates(report);
  const hasInputs = isDated || askedOf(report).length > 0;
  const spinner = <CircularProgress aria-hidden size={20} color="inherit" sx={{ p: 0.25 }} />;
  return (
    <Card component="section" aria-label="Controls" sx={{ p: 2 }}>
      <CheckedForm form={form}>
        <Stack spacing={1.5}>
          <Box sx={ROW}>
            {hasInputs ? (
              <Box sx={isDated ? DATED_INPUTS : INPUTS}>
                {isDated && <PeriodInputs report={report} />}
                <ValueInputs choices={choices} />
              </Box>
            ) : (
              <Box
                sx={{ flex: 1, alignSelf: 'center', typography: 'body2', color: 'text.secondary' }}
              >
                This report has nothing to choose.
              </Box>
            )}
            <Button
              type="submit"
              variant="contained"
              startIcon={form.isSubmitting ? spinner : <PlayArrowRounded />}
              sx={hasInputs ? { mt: { sm: LABEL_HEIGHT }, width: { xs: 1, sm: 'auto' } } : {}}
            >
              Run
            </Button>
          </Box>
          {isOwnRows(report.parameters) && (
            <OwnRowsInputs reportId={report.id} shownProblem={form.problem} />
          )}
          <FormProblem problem={form.problem} />
        </Stack>
      </CheckedForm>
    </Card>
  );
}
