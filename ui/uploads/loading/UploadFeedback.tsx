import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import type { ReactNode } from 'react';
import type { Upload } from '../../../contracts/uploads.ts';
import { questionIn } from '../question.ts';
import { BatchReport } from '../results/BatchReport.tsx';
import { StoredRows } from '../results/StoredRows.tsx';
import { LoadedBefore } from './LoadedBefore.tsx';
import { ReplaceConfirmation } from './ReplaceConfirmation.tsx';
import { awaitsConfirmation, explainFailure } from './send-batch.ts';
import { SendingProgress } from './SendingProgress.tsx';
import { UploadQuestion } from './UploadQuestion.tsx';
import type { UploadFlow } from './useUploadFlow.ts';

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
