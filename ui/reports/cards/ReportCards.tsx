import Box from '@mui/material/Box';
import Card from '@mui/material/Card';
import { Fragment, type ReactElement, type ReactNode, useState } from 'react';
import type { InstantReport, ReportKind } from '../../../contracts/reports.ts';
import { LIVE_REFRESH_MS } from '../../api/useApi.ts';
import { usePagedList } from '../../api/usePagedList.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { FilterSelect, SearchField } from '../../components/Filters.tsx';
import { choicesOf } from '../../components/Options.tsx';
import { Pager } from '../../components/Pager.tsx';
import { EmptyState, Loaded } from '../../components/States.tsx';
import { RESOURCES } from '../kinds.ts';

const STATES = choicesOf({ active: 'Active only', inactive: 'Inactive only' });

interface Props<Report> {
  kind: ReportKind;
  icon: ReactNode;
  /** Tells an admin what the first report would be for. */
  invitation: string;

  children: (report: Report) => ReactNode;
}

/** The reports that the user may see, newest first. */
export function ReportCards<Report extends InstantReport>(props: Props<Report>): ReactElement {
  const { kind, icon, invitation, children } = props;
  const { may } = useCurrentUser();
  const [q, setQ] = useState('');
  const [state, setState] = useState('');
  const list = usePagedList<Report>(RESOURCES[kind], {
    filter: { q, isActive: state && state === 'active' },
    sort: { field: 'createdAt', order: 'DESC' },
    perPage: 12,
    refetchInterval: LIVE_REFRESH_MS,
  });

  const howToStart = may('createReports')
    ? invitation
    : 'Ask an administrator for access to a report.';
  const empty =
    q || state
      ? { title: 'No reports match', description: 'Try other words, or another filter.' }
      : { title: 'No reports yet', description: howToStart };
  return (
    <div>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1, mb: 2 }}>
        <SearchField label="Search reports" value={q} onChange={setQ} />
        <FilterSelect
          label="Show"
          all="All reports"
          choices={STATES}
          value={state}
          onChange={setState}
        />
      </Box>
      <Loaded query={list}>
        {(reports) =>
          reports.length === 0 ? (
            <Card>
              <EmptyState icon={icon} {...empty} />
            </Card>
          ) : (
            <Box
              sx={{
                display: 'grid',
                gap: 2,
                gridTemplateColumns: 'repeat(auto-fill, minmax(min(100%, 340px), 1fr))',
              }}
            >
              {reports.map((report) => (
                <Fragment key={report.id}>{children(report)}</Fragment>
              ))}
            </Box>
          )
        }
      </Loaded>
      <Pager {...list} />
    </div>
  );
}
