import type { ReactElement } from 'react';
import type { ExecutionStatus } from '../../contracts/executions.ts';
import { Panel } from '../components/Panel.tsx';
import { EmptyState } from '../components/States.tsx';
import { FilterBar, SearchFilter, SelectFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { ListTable } from '../lists/tables.tsx';
import { InstantFrame } from '../reports/instant/InstantFrame.tsx';
import { useReportFilter } from '../reports/useReportFilter.tsx';
import { executionColumns } from './columns.tsx';
import { LIVE_EXECUTIONS } from './executions.ts';

const STATUSES: Record<ExecutionStatus, string> = {
  running: 'Running',
  completed: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

export default function ExecutionList(): ReactElement {
  const { filter, chip } = useReportFilter('instant_report');
  return (
    <InstantFrame>
      <PagedList {...LIVE_EXECUTIONS} filter={filter}>
        <Panel>
          <FilterBar>
            <SearchFilter label="Search executions" />
            <SelectFilter source="status" label="Status" all="All statuses" labels={STATUSES} />
            {chip}
          </FilterBar>
          <ListTable
            label="Executions"
            empty={<EmptyState title="No executions yet" />}
            noMatch={<EmptyState title="No executions match" />}
          >
            {executionColumns()}
          </ListTable>
        </Panel>
      </PagedList>
    </InstantFrame>
  );
}
