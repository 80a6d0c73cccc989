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
import { type DataProvider, useDataProvider } from 'react-admin';
import type { Batch, BatchSummary } from '../../../contracts/batches.ts';
import type { Question } from '../../../contracts/upload-rules.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { useCommand } from '../../api/hooks.ts';
import { BatchReport, StoredRows } from '../../batches/BatchReport.tsx';
import { keyTitles } from '../../batches/wording.ts';
import { formatCount, formatDateTime } from '../../components/format.ts';
import { type Answers, questionIn, QuestionPanel } from '../questions.tsx';
import { awaitsConfirmation, explainFailure } from './send-batch.ts';
import type { UploadFlow } from './useUploadFlow.ts';

async function earlierLoad(
  provider: DataProvider,
  uploadId: string,
  file: File,
): Promise<BatchSummary | null> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const filter = { uploadId, sha256, status: ['completed', 'completed_with_errors'] };
  const { data } = await provider.getList<BatchSummary>('master-upload/batches', {
    filter,
    sort: { field: 'startedAt', order: 'DESC' },
    pagination: { page: 1, perPage: 1 },
  });
  return data[0] ?? null;
}

/**
 * Warns before the rows go in twice. Plain HTTP has no `crypto.subtle`, and a user's history holds
 * only their own files, so the server's answer has the last word.
 */
function LoadedBefore({ uploadId, file }: { uploadId: string; file: File }): ReactNode {
  const dataProvider = useDataProvider();
  const { data } = useQuery({
    queryKey: ['loaded-before', uploadId, file.name, file.size, file.lastModified],
    queryFn: () => earlierLoad(dataProvider, uploadId, file),
    enabled: isSecureContext,
  });
  return (
    data && (
      <Alert severity="warning">
        {data.uploadedBy} already loaded this file on {formatDateTime(data.startedAt)}.
      </Alert>
    )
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

interface ReplaceConfirmationProps {
  upload: Upload;
  check: Batch;
  onConfirm: () => void;
}

function ReplaceConfirmation({ upload, check, onConfirm }: ReplaceConfirmationProps): ReactElement {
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
        onClick={onConfirm}
        sx={{ display: 'flex', mt: 1.5, mb: 0.5 }}
      >
        Delete {deleted} and load {formatCount(check.successful, 'row')}
      </Button>
    </Alert>
  );
}

const SAVABLE_FIELDS: Question['field'][] = ['dateOrder', 'decimalMark', 'encoding'];

interface UploadQuestionProps {
  upload: Upload;
  question: Question;
  onAnswer: (answers: Answers) => void;
}

function UploadQuestion({ upload, question, onAnswer }: UploadQuestionProps): ReactElement {
  const dataProvider = useDataProvider();
  const [keep, setKeep] = useState(false);
  const save = useCommand(
    async (answers: Answers) => {
      const data = { ...answers, version: upload.version };
      await dataProvider.update('master-upload', { id: upload.id, data, previousData: upload });
      onAnswer(answers);
    },
    { success: 'Answer saved on the configuration.' },
  );

  function answer(value: string): void {
    if (save.isPending) return;
    const proceed = keep ? save.run : onAnswer;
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
export function UploadFeedback({ upload, flow }: { upload: Upload; flow: UploadFlow }): ReactNode {
  if (flow.refusal) return <Alert severity="error">{flow.refusal}</Alert>;
  if (flow.progress) return <SendingProgress {...flow.progress} />;

  const question = questionIn(flow.error);
  if (question)
    return <UploadQuestion upload={upload} question={question} onAnswer={flow.answer} />;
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
          <ReplaceConfirmation
            upload={used}
            check={batch}
            onConfirm={() => flow.send({ dryRun: false, mayDelete: true })}
          />
        )}
        {isCheck && <StoredRows mapping={used.columns} results={batch.results} />}
      </BatchReport>
    </>
  );
}
