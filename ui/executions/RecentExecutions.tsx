import Link from '@mui/material/Link';
import type { ReactElement } from 'react';
import { useListController } from 'react-admin';
import { Link as RouterLink } from 'react-router';
import { Panel } from '../components/Panel.tsx';
import { EmptyState, Loaded } from '../components/States.tsx';
import { listSettings } from '../lists/PagedList.tsx';
import { PlainTable } from '../lists/tables.tsx';
import { executionColumns } from './columns.tsx';
import { EXECUTIONS, LIVE_EXECUTIONS } from './executions.ts';

const TITLE = 'Recent Executions';
const SHOWN = 5;

export function RecentExecutions(): ReactElement {
  const list = useListController(
    listSettings({ ...LIVE_EXECUTIONS, perPage: SHOWN, disableSyncWithLocation: true }),
  );
  const viewAll = (list.total ?? 0) > SHOWN && (
    <Link component={RouterLink} to={`/${EXECUTIONS}`} variant="body2">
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
            <PlainTable label={TITLE} rows={rows}>
              {executionColumns({ disableSort: true })}
            </PlainTable>
          )
        }
      </Loaded>
    </Panel>
  );
}
