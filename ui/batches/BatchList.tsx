import HistoryIcon from '@mui/icons-material/History';
import { Link, Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable } from 'react-admin';
import type { Batch, BatchStatus, BatchSummary } from '../../contracts/batches.ts';
import { useApi } from '../api/hooks.ts';
import { apiPath } from '../api/resources.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { DownloadButton } from '../components/buttons.tsx';
import { formatDateTime, formatNumber } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { type RecordProps, ViewDialog } from '../components/record-dialogs.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { Loaded } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { ClearFilters, FilterBar, SearchFilter, SelectFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { ListTable } from '../lists/tables.tsx';
import { BatchReport } from './BatchReport.tsx';

const RUNNING_REFRESH_MS = 2000;

function BatchDialog({ record: summary, onClose }: RecordProps<BatchSummary>): ReactElement {
  // Not `useGetOne`, which would start from the list's summary of the batch.
  const query = useApi<Batch>(apiPath('master-upload/batches', summary.id), {
    refetchInterval: ({ state }) => state.data?.status === 'running' && RUNNING_REFRESH_MS,
  });
  const actions = summary.fileUrl && (
    <DownloadButton path={summary.fileUrl} sx={{ mr: 'auto' }}>
      Original File
    </DownloadButton>
  );
  return (
    <ViewDialog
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
    </ViewDialog>
  );
}

const STATUS_LABELS: Record<Exclude<BatchStatus, 'dry_run'>, string> = {
  running: 'Running',
  completed: 'Completed',
  completed_with_errors: 'Completed with errors',
  rejected: 'Rejected',
  failed: 'Failed',
  interrupted: 'Interrupted',
};

const Col = DataTable.Col<BatchSummary>;

function effect({ status, inserted, updated, deleted, failed }: BatchSummary): string {
  if (status === 'running') return '-';
  if (status === 'interrupted') return 'Unknown';
  const counts = Object.entries({ inserted, updated, deleted, refused: failed })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${formatNumber(count)} ${what}`);
  const storedNothing = status === 'rejected' || status === 'failed';
  return [...(storedNothing ? ['None stored'] : []), ...counts].join(', ');
}

function BatchTable({ onOpen }: { onOpen: (batch: BatchSummary) => void }): ReactElement {
  const file = (batch: BatchSummary): ReactElement => (
    <Link
      component="button"
      onClick={() => onOpen(batch)}
      sx={{ font: 'inherit', textAlign: 'left' }}
    >
      {batch.fileName}
    </Link>
  );
  const empty = {
    icon: <HistoryIcon />,
    description: 'Each upload is listed here with its results and its original file.',
  };
  return (
    <ListTable
      label="Upload History"
      empty={{ ...empty, title: 'No files yet' }}
      noMatch={{ ...empty, title: 'No file matches' }}
    >
      <Col
        label="File"
        source="fileName"
        render={(batch) => <TwoLines main={file(batch)} note={batch.uploadName} />}
      />
      <Col label="Status" source="status" render={({ status }) => <StatusChip status={status} />} />
      <Col label="Rows" render={effect} />
      <Col
        label="Uploaded"
        source="startedAt"
        render={({ startedAt, uploadedBy }) => (
          <TwoLines
            main={<span className="nowrap">{formatDateTime(startedAt)}</span>}
            note={`by ${uploadedBy}`}
          />
        )}
      />
      <Col
        label="Downloads"
        className="nowrap"
        render={({ fileUrl, rejectedUrl }) => (
          <>
            {fileUrl && <DownloadButton path={fileUrl}>Original</DownloadButton>}
            {rejectedUrl && <DownloadButton path={rejectedUrl}>Bad Rows</DownloadButton>}
          </>
        )}
      />
    </ListTable>
  );
}

export function BatchList(): ReactElement {
  const seesAll = useCurrentUser().may('seeOthersWork');
  const [opened, setOpened] = useState<BatchSummary | null>(null);
  return (
    <PagedList<BatchSummary>
      resource="master-upload/batches"
      sort={{ field: 'startedAt', order: 'DESC' }}
      perPage={10}
      queryOptions={{
        refetchInterval: ({ state }) =>
          state.data?.data.some(({ status }) => status === 'running') ? RUNNING_REFRESH_MS : false,
      }}
    >
      <Panel
        title="Upload History"
        subtitle={seesAll ? 'Every file that was uploaded' : 'The files that you uploaded'}
      >
        <FilterBar>
          <SearchFilter label="Search history" />
          <SelectFilter source="status" label="Status" all="All Statuses" labels={STATUS_LABELS} />
          <ClearFilters />
        </FilterBar>
        <BatchTable onOpen={setOpened} />
      </Panel>
      {opened && <BatchDialog record={opened} onClose={() => setOpened(null)} />}
    </PagedList>
  );
}
