import { Box } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable } from 'react-admin';
import type { LogLine } from '../../contracts/administration.ts';
import { RefreshButton } from '../components/buttons.tsx';
import { CodeBlock } from '../components/CodeBlock.tsx';
import { formatTimestamp } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { ViewDialog } from '../components/record-dialogs.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { FilterBar, PresetFilter, SearchFilter, SelectFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { ListTable } from '../lists/tables.tsx';

const HOUR_MS = 3_600_000;
const LEVELS = { error: 'Error', warn: 'Warning', info: 'Info', debug: 'Debug' };
const TONES = { error: 'error', warn: 'warning', info: 'info', debug: 'neutral' } as const;

function lastHours(hours: number): { from: string } {
  return { from: new Date(Date.now() - hours * HOUR_MS).toISOString() };
}

function levelCell({ level }: LogLine): ReactElement {
  return <StatusChip status={level} label={LEVELS[level]} tone={TONES[level]} />;
}

const MESSAGE = { minWidth: 240, '& summary': { cursor: 'pointer' }, '& pre': { mt: 1 } };

function messageCell({ message, requestId, context }: LogLine): ReactElement {
  const detail = [requestId && `Request ${requestId}`, context].filter(Boolean);
  if (detail.length === 0) return <Box sx={MESSAGE}>{message}</Box>;
  return (
    <Box component="details" sx={MESSAGE}>
      <summary>{message}</summary>
      <CodeBlock>{detail.join('\n')}</CodeBlock>
    </Box>
  );
}

const Col = DataTable.Col<LogLine>;

export function LogViewer({ onClose }: { onClose: () => void }): ReactElement {
  // Counted back from when the dialog opens, so that the pages stay in place while it is read.
  const [periods] = useState(() => ({
    'Last hour': lastHours(1),
    'Last 24 hours': lastHours(24),
    'Last 7 days': lastHours(7 * 24),
  }));
  return (
    <ViewDialog
      title="System Logs"
      subtitle="Newest first."
      size="lg"
      onClose={onClose}
      actions={<RefreshButton />}
    >
      <Box sx={{ minHeight: '70vh' }}>
        <PagedList
          resource="database/logs"
          sort={{ field: 'time', order: 'DESC' }}
          perPage={50}
          disableSyncWithLocation
        >
          <Panel>
            <FilterBar fixedColumns>
              <SearchFilter label="Search logs" />
              <SelectFilter
                source="level"
                label="Filter by level"
                all="All Levels"
                labels={LEVELS}
              />
              <PresetFilter label="Filter by time" all="Any Time" presets={periods} />
            </FilterBar>
            <ListTable label="Log lines" empty="No log lines match">
              <Col
                label="Time"
                className="nowrap"
                width={190}
                render={(line) => formatTimestamp(line.time)}
              />
              <Col label="Level" className="nowrap" width={90} render={levelCell} />
              <Col label="Message" render={messageCell} />
              <Col label="Role" className="nowrap" width={100} render={(line) => line.role} />
            </ListTable>
          </Panel>
        </PagedList>
      </Box>
    </ViewDialog>
  );
}
