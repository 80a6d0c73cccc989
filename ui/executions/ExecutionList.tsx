import { type ReactElement, useState } from 'react';
import type { Execution, ExecutionStatus } from '../../contracts/executions.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { FilterBar, FilterSelect, SearchField } from '../components/Filters.tsx';
import { choicesOf } from '../components/Options.tsx';
import { PagedTable } from '../components/PagedTable.tsx';
import { Panel } from '../components/Panel.tsx';
import { EmptyState } from '../components/States.tsx';
import { useReportFilter } from '../reports/useReportFilter.tsx';
import { InstantFrame } from '../reports/instant/InstantFrame.tsx';
import { EXECUTION_COLUMNS } from './columns.tsx';
import { EXECUTIONS, refreshInterval } from './executions.ts';

const STATUSES: Record<ExecutionStatus, string> = {
  running: 'Running',
  completed: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

export default function ExecutionList(): ReactElement {
  const { reportId, chip } = useReportFilter('instant_report');
  const [q, setQ] = useState('');
  const [status, setStatus] = useState('');
  const list = usePagedList<Execution>(EXECUTIONS, {
    filter: { q, status, reportId },
    sort: { field: 'startTime', order: 'DESC' },
    refetchInterval: refreshInterval,
  });
  return (
    <InstantFrame>
      <Panel>
        <FilterBar>
          <SearchField label="Search executions" value={q} onChange={setQ} />
          <FilterSelect
            label="Status"
            all="All statuses"
            choices={choicesOf(STATUSES)}
            value={status}
            onChange={setStatus}
          />
          {chip}
        </FilterBar>
        <PagedTable
          label="Executions"
          list={list}
          columns={EXECUTION_COLUMNS}
          empty={<EmptyState title={q || status ? 'No executions match' : 'No executions yet'} />}
        />
      </Panel>
    </InstantFrame>
  );
}
