import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { SortButton } from 'react-admin';
import type { InstantReport } from '../../../contracts/reports.ts';
import { LIVE_REFRESH_MS } from '../../api/useApi.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { EmptyState } from '../../components/States.tsx';
import { FilterBar, PresetFilter, SearchFilter } from '../../lists/filters.tsx';
import { ListContent, PagedList } from '../../lists/PagedList.tsx';

const STATES = { 'Active only': { isActive: true }, 'Inactive only': { isActive: false } };
const SORTS = ['createdAt', 'updatedAt', 'name'];
const GRID = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: 'repeat(auto-fill, minmax(min(100%, 340px), 1fr))',
};

interface Props<Report> {
  icon: ReactNode;
  /** Tells those who may create one what the first report would be for. */
  invitation: string;
  children: (report: Report) => ReactNode;
}

/** The reports of the resource around it that the user may see, newest first. */
export function ReportCards<Report extends InstantReport>(props: Props<Report>): ReactElement {
  const { icon, invitation, children } = props;
  const mayCreate = useCurrentUser().may('createReports');
  const nothing = (title: string, description: string): ReactElement => (
    <Card>
      <EmptyState icon={icon} title={title} description={description} />
    </Card>
  );
  return (
    <PagedList
      sort={{ field: 'createdAt', order: 'DESC' }}
      perPage={12}
      queryOptions={{ refetchInterval: LIVE_REFRESH_MS }}
    >
      <div>
        <FilterBar bare>
          <SearchFilter label="Search reports" />
          <PresetFilter label="Show" all="All reports" presets={STATES} />
          <SortButton fields={SORTS} sx={{ ml: 'auto' }} />
        </FilterBar>
        <ListContent<Report>
          empty={nothing(
            'No reports yet',
            mayCreate ? invitation : 'Ask an administrator for access to a report.',
          )}
          noMatch={nothing('No reports match', 'Try other words, or another filter.')}
        >
          {(reports) => (
            <Box sx={GRID}>
              {reports.map((report) => (
                <Fragment key={report.id}>{children(report)}</Fragment>
              ))}
            </Box>
          )}
        </ListContent>
      </div>
    </PagedList>
  );
}
