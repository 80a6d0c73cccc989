import {
  Alert,
  AlertTitle,
  Box,
  Button,
  Checkbox,
  FormControlLabel,
  LinearProgress,
  Typography,
} from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useDataProvider, useGetList } from 'react-admin';
import type { Batch, BatchSummary } from '../../../contracts/batches.ts';
import type { Question } from '../../../contracts/upload-rules.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { useCommand } from '../../api/hooks.ts';
import { BatchReport, StoredRows } from '../../batches/BatchReport.tsx';
import { keyTitles } from '../../batches/wording.ts';
import { formatCount, formatDateTime } from '../../components/format.ts';
import { type Answers, questionIn, QuestionPanel } from '../questions.tsx';
import { awaitsConfirmation, explainFailure } from './send-batch.ts';
import type { FlowProps } from './useUploadFlow.ts';

async function sha256Of(file: File): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Warns before the rows go in twice. Plain HTTP has no `crypto.subtle`, and a user's history holds
 * only their own files, so the server's answer has the last word.
 */
function LoadedBefore({ uploadId, file }: { uploadId: string; file: File }): ReactNode {
  const { data: sha256 } = useQuery({
    queryKey: ['sha256', file.name, file.size, file.lastModified],
    queryFn: () => sha256Of(file),
    enabled: isSecureContext,
  });
  const filter = { uploadId, sha256, status: ['completed', 'completed_with_errors'] };
  const earlier = useGetList<BatchSummary>(
    'master-upload/batches',
    { filter, sort: { field: 'startedAt', order: 'DESC' }, pagination: { page: 1, perPage: 1 } },
    { enabled: sha256 !== undefined },
  ).data?.[0];
  if (!earlier) return null;
  return (
    <Alert severity="warning">
      {earlier.uploadedBy} already loaded this file on {formatDateTime(earlier.startedAt)}.
    </Alert>
  );
}

const SHOWN_KEYS = 12;

function scopeOf(upload: Upload, check: Batch): string {
  if (upload.keyColumns.length === 0) return 'That is every record in the table.';
  const keys = new Set(
    check.results.map(({ data }) =>
      upload.keyColumns.map((key) => data[key] ?? 'empty').join(' / '),
    ),
  );
  const listed = [...keys].slice(0, SHOWN_KEYS).join(', ');
  // A check answers only the file's first rows, so later ones may hold other keys.
  const complete = keys.size <= SHOWN_KEYS && check.results.length === check.total;
  const rest = complete ? '' : ', and any other that occurs in the file';
  return `The file replaces the records with this ${keyTitles(upload)}: ${listed}${rest}.`;
}

function ReplaceConfirmation({ upload, check, flow }: FlowProps & { check: Batch }): ReactElement {
  const deleted = formatCount(check.deleted, 'record');
  return (
    <Alert severity="warning">
      <AlertTitle>
        {deleted} will be deleted from {upload.tableName}
      </AlertTitle>
      {scopeOf(upload, check)} This cannot be undone.
      <Button
        variant="contained"
        color="error"
        onClick={() => flow.send({ dryRun: false, mayDelete: true })}
        sx={{ display: 'flex', mt: 1.5, mb: 0.5 }}
      >
        Delete {deleted} and load {formatCount(check.successful, 'row')}
      </Button>
    </Alert>
  );
}

const SAVABLE_FIELDS: Question['field'][] = ['dateOrder', 'decimalMark', 'encoding'];

function UploadQuestion({
  upload,
  flow,
  question,
}: FlowProps & { question: Question }): ReactElement {
  const dataProvider = useDataProvider();
  const [keep, setKeep] = useState(false);
  const save = useCommand(
    async (answers: Answers) => {
      const data = { ...answers, version: upload.version };
      await dataProvider.update('master-upload', { id: upload.id, data, previousData: upload });
      flow.answer(answers);
    },
    { success: 'Answer saved on the configuration.' },
  );

  function answer(value: string): void {
    if (save.isPending) return;
    const proceed = keep ? save.run : flow.answer;
    proceed({ [question.field]: value });
  }

  return (
    <QuestionPanel question={question} onAnswer={answer}>
      {upload.can.write && SAVABLE_FIELDS.includes(question.field) && (
        <FormControlLabel
          label="Save the answer on this configuration, for every later file"
          control={<Checkbox checked={keep} onChange={(_, checked) => setKeep(checked)} />}
          sx={{ display: 'flex', ml: -0.5, mt: 0.5, mb: -0.5, '& .MuiCheckbox-root': { p: 0.5 } }}
        />
      )}
    </QuestionPanel>
  );
}

/** `sent` runs from 0 to 1. After that the server is at work, for a time that nobody knows. */
function SendingProgress({ sent, dryRun }: { sent: number; dryRun: boolean }): ReactElement {
  const percent = Math.floor(sent * 100);
  const working = dryRun ? 'Checking the rows…' : 'Checking and storing the rows…';
  return (
    <Box>
      <Typography role="status" variant="body2" color="textSecondary" sx={{ mb: 0.75 }}>
        {sent < 1 ? `Sending the file… ${percent}%` : working}
      </Typography>
      <LinearProgress
        aria-label="Upload progress"
        variant={sent < 1 ? 'determinate' : 'indeterminate'}
        value={percent}
      />
    </Box>
  );
}

/** What became of the latest attempt: under way, a question, a failure or a batch. */
export function UploadFeedback({ upload, flow }: FlowProps): ReactNode {
  if (flow.refusal) return <Alert severity="error">{flow.refusal}</Alert>;
  if (flow.progress) return <SendingProgress {...flow.progress} />;

  const question = questionIn(flow.error);
  if (question) return <UploadQuestion upload={upload} question={question} flow={flow} />;
  if (flow.error) {
    const { title, detail } = explainFailure(flow.error);
    return (
      <Alert severity="error">
        {title && <AlertTitle>{title}</AlertTitle>}
        {detail}
      </Alert>
    );
  }
  if (!flow.outcome) return flow.file && <LoadedBefore uploadId={upload.id} file={flow.file} />;

  const { batch, upload: used, changed } = flow.outcome;
  const isCheck = batch.status === 'dry_run';
  return (
    <>
      {changed && (
        <Alert severity="warning">
          <AlertTitle>{changed}</AlertTitle>
          The file was checked again. Please review the new result before you load it.
        </Alert>
      )}
      <BatchReport batch={batch}>
        {awaitsConfirmation(flow.outcome) && (
          <ReplaceConfirmation upload={used} check={batch} flow={flow} />
        )}
        {isCheck && <StoredRows mapping={used.columns} results={batch.results} />}
      </BatchReport>
    </>
  );
}
