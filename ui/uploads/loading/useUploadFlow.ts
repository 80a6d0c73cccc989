import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useIsMounted, useNotify } from 'react-admin';
import { type Upload, uploadMessages } from '../../../contracts/uploads.ts';
import { useActions } from '../../api/data-provider.ts';
import { refreshAll } from '../../api/query-client.ts';
import { type Verdict, verdictOf } from '../../batches/wording.ts';
import { fileProblem } from '../files.tsx';
import { type Answers, questionIn } from '../questions.tsx';
import {
  type Attempt,
  explainFailure,
  type Outcome,
  type Progress,
  sendBatch,
} from './send-batch.ts';

export type Settings = Pick<Attempt, 'answers' | 'allOrNothing'>;

export interface UploadFlow {
  file: File | null;
  /** Why the last file offered was not taken. */
  refusal: string | null;
  settings: Settings;
  /** The chosen workbook's sheets, once the server has read it. */
  sheets: string[];
  progress: Progress | null;
  error: Error | null;
  outcome: Outcome | undefined;
  /** Rows of this file went in, or may have, so sending it again would repeat them. */
  spent: boolean;
  choose: (files: File[]) => void;
  configure: (change: Partial<Settings>) => void;
  send: (how: Pick<Attempt, 'dryRun' | 'mayDelete'>) => void;
  /** Repeats the attempt that raised a question. */
  answer: (answers: Answers) => void;
}

/** What the parts of the upload dialog are given. */
export interface FlowProps {
  upload: Upload;
  flow: UploadFlow;
}

const STORED_NOTHING = ['dry_run', 'rejected', 'failed'];

function summaryOf(outcome: Outcome | undefined, failure: Error | null): Verdict {
  if (outcome?.changed) return { severity: 'warning', text: outcome.changed };
  if (outcome) return verdictOf(outcome.batch);
  if (questionIn(failure)) {
    return {
      severity: 'warning',
      text: 'Nothing was stored. Upload the file again to answer a question about it.',
    };
  }
  const { title, detail } = explainFailure(failure ?? new Error(uploadMessages.failed));
  return { severity: 'error', text: title ? `${title} ${detail}` : detail };
}

/** Whatever is on show belongs to the current file and settings: changing either clears it. */
export function useUploadFlow(uploadId: string): UploadFlow {
  const api = useActions();
  const notify = useNotify();
  const isOpen = useIsMounted();
  const [file, setFile] = useState<File | null>(null);
  const [refusal, setRefusal] = useState<string | null>(null);
  const [settings, setSettings] = useState<Settings>({ answers: {}, allOrNothing: false });
  const [sheets, setSheets] = useState<string[]>([]);
  const [progress, setProgress] = useState<Progress | null>(null);
  // It outlasts a failed attempt, so that the next one is still held to the check.
  const [confirm, setConfirm] = useState<string>();
  const { mutate, reset, data, error, variables, isPending } = useMutation({
    mutationFn: (attempt: Attempt) => sendBatch(api, attempt, setProgress),
    onMutate: ({ dryRun }) => setProgress({ sent: 0, dryRun }),
    onSuccess: ({ batch }) => {
      setSheets(batch.detected?.sheets ?? []);
      if (batch.confirm) setConfirm(batch.confirm);
    },
    onSettled(outcome, failure, attempt) {
      refreshAll();
      // The dialog was closed while the file was on its way, and can no longer tell the outcome.
      if (isOpen.current) return;
      const { severity, text } = summaryOf(outcome, failure);
      notify(`${attempt.file.name}: ${text}`, { type: severity, autoHideDuration: null });
    },
  });

  function choose([offered, ...more]: File[]): void {
    if (!offered) return;
    const problem = more.length > 0 ? 'Please select one file at a time' : fileProblem(offered);
    setRefusal(problem);
    setFile(problem ? null : offered);
    setSettings({ ...settings, answers: {} });
    setSheets([]);
    setConfirm(undefined);
    reset();
  }

  return {
    file,
    refusal,
    settings,
    sheets,
    progress: isPending ? progress : null,
    error,
    outcome: data,
    spent: data !== undefined && !STORED_NOTHING.includes(data.batch.status),
    choose,
    configure(change) {
      setSettings({ ...settings, ...change });
      if (change.answers) setConfirm(undefined);
      reset();
    },
    send(how) {
      if (file && !isPending) mutate({ uploadId, file, ...settings, confirm, ...how });
    },
    answer(given) {
      const answers = { ...settings.answers, ...given };
      setSettings({ ...settings, answers });
      if (!variables) return;
      // The check that was shown did not have this answer, so the user sees another first.
      const dryRun = variables.dryRun || confirm !== undefined;
      mutate({ ...variables, answers, dryRun });
    },
  };
}
