import HistoryIcon from '@mui/icons-material/History';
import { type ReactElement, useState } from 'react';
import { batchStatus, type BatchSummary } from '../../../contracts/batches.ts';
import { usePagedList } from '../../api/usePagedList.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FilterBar, FilterSelect, SearchField } from '../../components/Filters.tsx';
import { PagedTable } from '../../components/PagedTable.tsx';
import { Panel } from '../../components/Panel.tsx';
import { EmptyState } from '../../components/States.tsx';
import { batchColumns } from './batch-columns.tsx';
import { BatchDialog, RUNNING_REFRESH_MS } from './BatchDialog.tsx';

const STATUS_CHOICES = batchStatus.exclude(['dry_run']).options.map((status) => ({
  value: status,
  label: status.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase()),
}));

export function UploadHistory(): ReactElement {
  const { may } = useCurrentUser();
  const [q, setQ] = useState('');
  const [status, setStatus] = useState('');
  const [opened, setOpened] = useState<BatchSummary | null>(null);
  const list = usePagedList<BatchSummary>('uploads/batches', {
    filter: { q, status },
    sort: { field: 'startedAt', order: 'DESC' },
    perPage: 10,
    refetchInterval: (rows) => rows.some((row) => row.status === 'running') && RUNNING_REFRESH_MS,
  });
  const filtered = q !== '' || status !== '';

  return (
    <Panel
      title="Upload History"
      subtitle={
        may('seeOthersWork') ? 'Every file that was uploaded' : 'The files that you uploaded'
      }
    >
      <FilterBar>
        <SearchField label="Search history" value={q} onChange={setQ} />
        <FilterSelect
          label="Status"
          all="All Statuses"
          choices={STATUS_CHOICES}
          value={status}
          onChange={setStatus}
        />
      </FilterBar>
      <PagedTable
        label="Upload History"
        list={list}
        columns={batchColumns(setOpened)}
        empty={
          <EmptyState
            icon={<HistoryIcon />}
            title={filtered ? 'No file matches' : 'No files yet'}
            description="Each upload is listed here with its results and its original file."
          />
        }
      />
      {opened && <BatchDialog summary={opened} onClose={() => setOpened(null)} />}
    </Panel>
  );
}
