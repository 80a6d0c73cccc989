import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Box from '@mui/material/Box';
import LinearProgress from '@mui/material/LinearProgress';
import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import type { Upload } from '../../../contracts/uploads.ts';
import { BatchReport } from '../../batches/BatchReport.tsx';
import { StoredRows } from '../../batches/StoredRows.tsx';
import { questionIn } from '../question.ts';
import { LoadedBefore } from './LoadedBefore.tsx';
import { ReplaceConfirmation } from './ReplaceConfirmation.tsx';
import { awaitsConfirmation, explainFailure } from './send-batch.ts';
import { UploadQuestion } from './UploadQuestion.tsx';
import type { UploadFlow } from './useUploadFlow.ts';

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
