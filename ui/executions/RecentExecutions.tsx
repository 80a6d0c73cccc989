import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { Link as RouterLink } from 'react-router';
import type { Execution } from '../../contracts/executions.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { DataTable } from '../components/DataTable.tsx';
import { Panel } from '../components/Panel.tsx';
import { EmptyState, Loaded } from '../components/States.tsx';
import { EXECUTION_COLUMNS } from './columns.tsx';
import { EXECUTIONS, refreshInterval } from './executions.ts';

const TITLE = 'Recent Executions';

export function RecentExecutions(): ReactElement {
  const list = usePagedList<Execution>(EXECUTIONS, {
    perPage: 5,
    refetchInterval: refreshInterval,
  });
  const viewAll = list.total > list.perPage && (
    <Link component={RouterLink} to="/instant-reports/executions" variant="body2">
      View all
    </Link>
  );
  return (
    <Panel title={TITLE} actions={viewAll}>
      <Loaded query={list}>
        {(rows) =>
          rows.length === 0 ? (
            <EmptyState
              title="No executions yet"
              description="Each run will be listed here, with its files."
            />
          ) : (
            <DataTable label={TITLE} columns={EXECUTION_COLUMNS} rows={rows} />
          )
        }
      </Loaded>
    </Panel>
  );
}
