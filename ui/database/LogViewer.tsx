import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import type { LogLine } from '../../contracts/administration.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { CodeBlock } from '../components/CodeBlock.tsx';
import type { Column } from '../components/DataTable.tsx';
import { FilterBar, FilterSelect, SearchField } from '../components/Filters.tsx';
import { formatTimestamp } from '../components/format.ts';
import { Modal } from '../components/Modal.tsx';
import { choicesOf } from '../components/Options.tsx';
import { PagedTable } from '../components/PagedTable.tsx';
import { Panel } from '../components/Panel.tsx';
import { RefreshButton } from '../components/RefreshButton.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';

const HOUR_MS = 3_600_000;
const LEVELS = { error: 'Error', warn: 'Warning', info: 'Info', debug: 'Debug' };
const TONES = { error: 'error', warn: 'warning', info: 'info', debug: 'neutral' } as const;
const HOURS = { 1: 'Last hour', 24: 'Last 24 hours', 168: 'Last 7 days' };

function Message({ line }: { line: LogLine }): ReactElement {
  const detail = [line.requestId && `Request ${line.requestId}`, line.context].filter(Boolean);
  return (
    <Box sx={{ minWidth: 240, overflowWrap: 'anywhere' }}>
      {detail.length === 0 ? (
        line.message
      ) : (
        <Box component="details" sx={{ '& summary': { cursor: 'pointer' }, '& pre': { mt: 1 } }}>
          <summary>{line.message}</summary>
          <CodeBlock>{detail.join('\n')}</CodeBlock>
        </Box>
      )}
    </Box>
  );
}

const COLUMNS: Column<LogLine>[] = [
  { label: 'Time', nowrap: true, width: 190, render: (line) => formatTimestamp(line.time) },
  {
    label: 'Level',
    width: 90,
    render: ({ level }) => <StatusChip status={level} label={LEVELS[level]} tone={TONES[level]} />,
  },
  { label: 'Message', render: (line) => <Message line={line} /> },
  { label: 'Role', nowrap: true, width: 100, render: (line) => line.role },
];

export function LogViewer({ onClose }: { onClose: () => void }): ReactElement {
  const [q, setQ] = useState('');
  const [level, setLevel] = useState('');
  const [period, setPeriod] = useState({ hours: '', from: '' });
  const list = usePagedList<LogLine>('admin/logs', {
    filter: { q, level, from: period.from },
    perPage: 50,
  });

  function choosePeriod(hours: string): void {
    setPeriod({
      hours,
      from: hours && new Date(Date.now() - Number(hours) * HOUR_MS).toISOString(),
    });
  }

  const actions = (
    <>
      <RefreshButton />
      <Button variant="outlined" onClick={onClose}>
        Close
      </Button>
    </>
  );
  return (
    <Modal
      title="System Logs"
      subtitle="Newest first."
      size="lg"
      onClose={onClose}
      actions={actions}
    >
      <Box sx={{ minHeight: '70vh' }}>
        <Panel>
          <FilterBar>
            <SearchField label="Search logs" value={q} onChange={setQ} />
            <FilterSelect
              label="Filter by level"
              all="All Levels"
              choices={choicesOf(LEVELS)}
              value={level}
              onChange={setLevel}
            />
            <FilterSelect
              label="Filter by time"
              all="Any Time"
              choices={choicesOf(HOURS)}
              value={period.hours}
              onChange={choosePeriod}
            />
          </FilterBar>
          <PagedTable
            label="Log lines"
            list={list}
            columns={COLUMNS}
            empty={<EmptyState title="No log lines match" />}
          />
        </Panel>
      </Box>
    </Modal>
  );
}
