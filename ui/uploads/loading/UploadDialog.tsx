import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import { type ReactElement, useEffect, useRef } from 'react';
import { useEvent } from 'react-admin';
import { useBeforeUnload } from 'react-router';
import type { Upload } from '../../../contracts/uploads.ts';
import { effectOf } from '../../batches/wording.ts';
import { Modal } from '../../components/Modal.tsx';
import { TemplateButtons } from '../TemplateButtons.tsx';
import { DropZone } from './DropZone.tsx';
import { awaitsConfirmation } from './send-batch.ts';
import { UploadFeedback } from './UploadFeedback.tsx';
import { UploadOptions } from './UploadOptions.tsx';
import { useUploadFlow } from './useUploadFlow.ts';

interface Props {
  upload: Upload;
  onClose: () => void;
}

export function UploadDialog({ upload, onClose }: Props): ReactElement {
  const flow = useUploadFlow(upload.id);
  const busy = flow.progress !== null;
  const canSend = flow.file !== null && !busy && !flow.spent;

  // The pressed button is disabled meanwhile, so the focus moves on to what it brought about.
  const feedback = useRef<HTMLDivElement>(null);
  const news = flow.outcome ?? flow.error;
  useEffect(() => {
    if (!news) return;
    feedback.current?.focus({ preventScroll: true });
    feedback.current?.scrollIntoView({ block: 'start' });
  }, [news]);

  const actions = (
    <>
      <Box sx={{ mr: 'auto', display: 'flex', gap: 0.5 }}>
        <TemplateButtons upload={upload} />
      </Box>
      <Box sx={{ display: 'flex', gap: 1 }}>
        <Button variant="outlined" onClick={onClose}>
          Close
        </Button>
        <Button variant="outlined" disabled={!canSend} onClick={() => flow.send({ dryRun: true })}>
          Check File
        </Button>
        <Button
          variant="contained"
          disabled={!canSend || awaitsConfirmation(flow.outcome)}
          onClick={() => flow.send({ dryRun: false })}
        >
          Process Upload
        </Button>
      </Box>
    </>
  );
  // Closing the tab would cut the upload off. `useEvent` is up to date as soon as the outcome shows.
  const askFirst = useEvent((event: BeforeUnloadEvent) => {
    if (busy) event.preventDefault();
  });
  useBeforeUnload(askFirst);
  // Escape or a stray click must not hide the outcome. After Close, a notification tells it.
  function dismiss(): void {
    if (!busy) onClose();
  }
  return (
    <Modal size="md" title={`Upload Data: ${upload.name}`} actions={actions} onClose={dismiss}>
      <Alert role="note" severity="info">
        <strong>Instructions:</strong> Fill in a template, or use your own file with the column
        titles {upload.columns.map(({ title }) => `“${title}”`).join(', ')}, in any order.{' '}
        {effectOf(upload)}
      </Alert>
      <DropZone file={flow.file} disabled={busy} onFiles={flow.choose} />
      {flow.file && !flow.spent && <UploadOptions upload={upload} flow={flow} />}
      <Stack
        ref={feedback}
        tabIndex={-1}
        sx={{ gap: 2, scrollMarginTop: 16, '&:empty': { display: 'none' } }}
      >
        <UploadFeedback upload={upload} flow={flow} />
      </Stack>
    </Modal>
  );
}
