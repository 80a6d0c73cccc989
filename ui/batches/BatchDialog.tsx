import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import type { Batch, BatchSummary } from '../../contracts/batches.ts';
import { apiPath } from '../api/resources.ts';
import { useApi } from '../api/useApi.ts';
import { DownloadButton } from '../components/DownloadButton.tsx';
import { formatDateTime } from '../components/format.ts';
import { Modal } from '../components/Modal.tsx';
import { Loaded } from '../components/States.tsx';
import { BatchReport } from './BatchReport.tsx';

export const RUNNING_REFRESH_MS = 2000;

interface Props {
  summary: BatchSummary;
  onClose: () => void;
}

export function BatchDialog({ summary, onClose }: Props): ReactElement {
  // Not `useGetOne`, which would start from the list's summary of the batch.
  const query = useApi<Batch>(apiPath('master-upload/batches', summary.id), {
    refetchInterval: ({ state }) => state.data?.status === 'running' && RUNNING_REFRESH_MS,
  });
  const actions = (
    <>
      {summary.fileUrl && (
        <DownloadButton path={summary.fileUrl} sx={{ mr: 'auto' }}>
          Original File
        </DownloadButton>
      )}
      <Button variant="outlined" onClick={onClose}>
        Close
      </Button>
    </>
  );
  return (
    <Modal
      size="md"
      title={summary.fileName}
      subtitle={`Uploaded to ${summary.uploadName} by ${summary.uploadedBy}, ${formatDateTime(summary.startedAt)}`}
      actions={actions}
      onClose={onClose}
    >
      <Loaded query={query}>{(batch) => <BatchReport batch={batch} />}</Loaded>
      <Typography variant="caption" color="textSecondary" sx={{ overflowWrap: 'anywhere' }}>
        SHA-256 of the file: {summary.sha256}
      </Typography>
    </Modal>
  );
}
