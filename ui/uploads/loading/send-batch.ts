import type { Batch } from '../../../contracts/batches.ts';
import { CHANGED_SINCE_CHECK } from '../../../contracts/errors.ts';
import { type Upload, uploadMessages } from '../../../contracts/uploads.ts';
import { ApiError } from '../../api/api-error.ts';
import type { Actions } from '../../api/data-provider.ts';
import { apiPath } from '../../api/resources.ts';
import { formWith } from '../files.tsx';
import type { Answers } from '../questions.tsx';

export interface Attempt {
  uploadId: string;
  file: File;
  answers: Answers;
  allOrNothing: boolean;
  dryRun: boolean;
  /** From the check that the user was shown for this file. */
  confirm?: string;
  /** The user saw and accepted what that check would delete. */
  mayDelete?: boolean;
}

/** A batch, with the configuration as it was when the file was sent. */
export interface Outcome {
  upload: Upload;
  batch: Batch;
  /** Why the load was refused, when `batch` is the new check that took its place. */
  changed?: string;
}

export interface Progress {
  sent: number;
  dryRun: boolean;
}

class FileChanged extends Error {}

/** A browser will not read a file that was saved again after it was chosen. */
async function ensureReadable(file: File): Promise<void> {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new FileChanged(`${file.name} was changed or moved. Please choose it again.`);
  }
}

/** A replacement that has not been confirmed is only checked. */
async function sendOnce(
  api: Actions,
  attempt: Attempt,
  onProgress: (progress: Progress) => void,
): Promise<Outcome> {
  const { uploadId, file, answers, allOrNothing } = attempt;
  await ensureReadable(file);
  // The mode may have become `replace` since the screen was loaded.
  const upload = await api.read<Upload>(apiPath('master-upload', uploadId));
  const dryRun = attempt.dryRun || (upload.mode === 'replace' && !attempt.mayDelete);
  const confirm = dryRun ? undefined : attempt.confirm;

  const form = formWith(file, { ...answers, strict: true, allOrNothing, dryRun, confirm });
  const sending = api.postBatch(uploadId, form, (sent) => onProgress({ sent, dryRun }));
  return { upload, batch: await sending.catch((error) => cutOffBatch(api, error)) };
}

/** A load that was cut off is a batch all the same, and its status says whether to send it again. */
function cutOffBatch(api: Actions, error: unknown): Promise<Batch> {
  if (!(error instanceof ApiError && error.details.batchId)) throw error;
  const path = apiPath('master-upload/batches', String(error.details.batchId));
  return api.read<Batch>(path).catch(() => {
    throw error;
  });
}

/** Sends the file. If its check no longer holds, it is checked again and not loaded. */
export async function sendBatch(
  api: Actions,
  attempt: Attempt,
  onProgress: (progress: Progress) => void,
): Promise<Outcome> {
  try {
    return await sendOnce(api, attempt, onProgress);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === CHANGED_SINCE_CHECK)) throw error;
    const check = await sendOnce(api, { ...attempt, dryRun: true }, onProgress);
    return { ...check, changed: error.message };
  }
}

export function awaitsConfirmation(outcome: Outcome | undefined): boolean {
  const batch = outcome?.batch;
  return batch?.status === 'dry_run' && batch.mode === 'replace' && batch.failed === 0;
}

export function explainFailure(error: Error): { title?: string; detail: string } {
  if (error instanceof FileChanged) return { detail: error.message };
  if (error instanceof ApiError && error.status === 0) {
    return {
      title: 'No answer came from the server.',
      detail: 'Try again with the same file and options: it will not be loaded twice.',
    };
  }
  const aboutTheFile = !(error instanceof ApiError) || [422, 500].includes(error.status);
  const title = aboutTheFile ? uploadMessages.failed : undefined;
  return { title: title === error.message ? undefined : title, detail: error.message };
}
