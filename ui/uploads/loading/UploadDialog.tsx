import CloudUploadOutlined from '@mui/icons-material/CloudUploadOutlined';
import DescriptionOutlined from '@mui/icons-material/DescriptionOutlined';
import { Alert, Box, Button, Stack, Typography } from '@mui/material';
import { type DragEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { useEvent } from 'react-admin';
import { useBeforeUnload } from 'react-router';
import type { Upload } from '../../../contracts/uploads.ts';
import { effectOf } from '../../batches/wording.ts';
import { Modal } from '../../components/Modal.tsx';
import type { RecordProps } from '../../components/record-dialogs.tsx';
import { FileInput, TemplateButtons } from '../files.tsx';
import { awaitsConfirmation } from './send-batch.ts';
import { UploadFeedback } from './UploadFeedback.tsx';
import { UploadOptions } from './UploadOptions.tsx';
import { type UploadFlow, useUploadFlow } from './useUploadFlow.ts';

function DropZone({ flow }: { flow: UploadFlow }): ReactElement {
  const { file, choose } = flow;
  const disabled = flow.progress !== null;
  const [hovering, setHovering] = useState(false);
  const Icon = file ? DescriptionOutlined : CloudUploadOutlined;

  function hover(event: DragEvent): void {
    event.preventDefault();
    setHovering(!disabled);
  }

  function drop(event: DragEvent): void {
    event.preventDefault();
    setHovering(false);
    if (!disabled) choose([...event.dataTransfer.files]);
  }

  return (
    <Stack
      direction={file ? 'row' : 'column'}
      onDragOver={hover}
      onDragLeave={() => setHovering(false)}
      onDrop={drop}
      sx={{
        position: 'relative',
        alignItems: 'center',
        flexWrap: 'nowrap',
        textAlign: file ? 'left' : 'center',
        gap: file ? 2 : 1,
        p: file ? 2 : 4,
        border: '1.5px dashed',
        borderRadius: 1,
        borderColor: hovering ? 'primary.main' : 'text.disabled',
        bgcolor: hovering ? 'action.hover' : undefined,
        '&:hover': { borderColor: 'primary.main' },
        '&:has(:focus-visible)': { outline: '2px solid', outlineColor: 'primary.main' },
      }}
    >
      <Icon color="primary" fontSize="large" />
      <Box sx={{ minWidth: 0 }}>
        <Typography sx={{ fontWeight: 600, overflowWrap: 'anywhere' }}>
          {file ? file.name : 'Choose a file, or drag and drop it here'}
        </Typography>
        <Typography variant="body2" color="textSecondary">
          {file
            ? `${(file.size / 1024).toFixed(2)} KB · Click, or drag and drop, to choose another file`
            : 'Excel (.xlsx, .xls) or CSV, up to 10 MB'}
        </Typography>
      </Box>
      <FileInput label="Choose a file" disabled={disabled} onFile={(one) => choose([one])} />
    </Stack>
  );
}

export function UploadDialog({ record: upload, onClose }: RecordProps<Upload>): ReactElement {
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
      <DropZone flow={flow} />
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
