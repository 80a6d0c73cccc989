import Link from '@mui/material/Link';
import type { BatchSummary } from '../../../contracts/batches.ts';
import type { Column } from '../../components/DataTable.tsx';
import { DownloadButton } from '../../components/DownloadButton.tsx';
import { formatDateTime, formatNumber } from '../../components/format.ts';
import { StatusChip } from '../../components/StatusChip.tsx';
import { TwoLines } from '../../components/TwoLines.tsx';

function effect({ status, inserted, updated, deleted, failed }: BatchSummary): string {
  if (status === 'running') return '-';
  if (status === 'interrupted') return 'Unknown';
  const counts = Object.entries({ inserted, updated, deleted, refused: failed })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${formatNumber(count)} ${what}`);
  const storedNothing = status === 'rejected' || status === 'failed';
  return [...(storedNothing ? ['None stored'] : []), ...counts].join(', ');
}

export function batchColumns(open: (batch: BatchSummary) => void): Column<BatchSummary>[] {
  return [
    {
      label: 'File',
      render: (batch) => (
        <TwoLines
          main={
            <Link
              component="button"
              onClick={() => open(batch)}
              sx={{ font: 'inherit', textAlign: 'left' }}
            >
              {batch.fileName}
            </Link>
          }
          note={batch.uploadName}
        />
      ),
    },
    { label: 'Status', render: ({ status }) => <StatusChip status={status} /> },
    { label: 'Rows', nowrap: true, render: effect },
    {
      label: 'Uploaded',
      sortBy: 'startedAt',
      nowrap: true,
      render: (batch) => (
        <TwoLines main={formatDateTime(batch.startedAt)} note={`by ${batch.uploadedBy}`} />
      ),
    },
    {
      label: 'Downloads',
      nowrap: true,
      render: ({ fileUrl, rejectedUrl }) => (
        <>
          {fileUrl && <DownloadButton path={fileUrl}>Original</DownloadButton>}
          {rejectedUrl && <DownloadButton path={rejectedUrl}>Bad Rows</DownloadButton>}
        </>
      ),
    },
  ];
}
