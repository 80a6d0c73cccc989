import AutoFixHighOutlined from '@mui/icons-material/AutoFixHighOutlined';
import { Alert, Box, Button, Stack, Typography } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useFormContext } from 'react-hook-form';
import type { Table } from '../../../contracts/tables.ts';
import type { Proposal } from '../../../contracts/upload-rules.ts';
import { useActions } from '../../api/data-provider.ts';
import { DetectedFacts } from '../../batches/BatchReport.tsx';
import { formatCount } from '../../components/format.ts';
import { Warnings } from '../../components/States.tsx';
import { FileInput, fileProblem, formWith } from '../files.tsx';
import { type Answers, questionIn, QuestionPanel, SheetChoice } from '../questions.tsx';
import type { Draft } from './draft.ts';
import { withProposal } from './suggestions.ts';
import { useDraft } from './useDraft.ts';

/** Proposes the mapping, and the types of a new table, from a file like those to come. */
export function SampleFile({ tables }: { tables: Table[] }): ReactElement {
  const { getValues } = useFormContext<Draft>();
  const { proposeUpload } = useActions();
  const [, change] = useDraft();
  const { mutate, data, error, variables, isPending } = useMutation({
    async mutationFn({ file, answers }: { file: File; answers: Answers }): Promise<Proposal> {
      const problem = fileProblem(file);
      if (problem) throw new Error(problem);
      return proposeUpload(formWith(file, { ...answers, strict: true }));
    },
    onSuccess: (proposal, { file }) =>
      change(withProposal(getValues(), proposal, file.name, tables)),
  });
  const question = questionIn(error);
  const sheets = data?.detected.sheets ?? [];

  function answer(more: Answers): void {
    if (variables) mutate({ file: variables.file, answers: { ...variables.answers, ...more } });
  }

  return (
    <Stack sx={{ gap: 1.5, p: 1.5, borderRadius: 1, bgcolor: 'background.subtle' }}>
      <Stack direction="row" sx={{ gap: 1.5 }}>
        <Box
          sx={{ position: 'relative', borderRadius: 1, '&:has(:focus-visible)': { outline: 2 } }}
        >
          <Button
            aria-hidden
            tabIndex={-1}
            variant="outlined"
            loading={isPending}
            startIcon={<AutoFixHighOutlined />}
          >
            Use a sample file
          </Button>
          <FileInput label="Use a sample file" onFile={(file) => mutate({ file, answers: {} })} />
        </Box>
        <Typography role="status" variant="body2" color="textSecondary" sx={{ flex: '1 1 220px' }}>
          {data
            ? `Proposed ${formatCount(data.columns.length, 'column')} from ${variables.file.name}. Please review them.`
            : 'Proposes the mapping and the column types from a spreadsheet. No row is stored.'}
        </Typography>
      </Stack>
      {data && <DetectedFacts detected={data.detected} />}
      <Warnings texts={data?.warnings ?? []} />
      <SheetChoice
        sheets={sheets}
        value={data?.detected.sheet}
        onChange={(sheet) => answer({ sheet })}
      />
      {question && (
        <QuestionPanel
          question={question}
          onAnswer={(value) => answer({ [question.field]: value })}
        />
      )}
      {error && !question && <Alert severity="error">{error.message}</Alert>}
    </Stack>
  );
}
