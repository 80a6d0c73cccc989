// What an admin should know of a report that gives own rows: what it does not limit, and whom.
import { Alert, Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { sectionName } from '../../../contracts/layout.ts';
import type { SqlWriter } from '../../../contracts/own-rows.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import { useApi } from '../../api/hooks.ts';
import { apiPath } from '../../api/resources.ts';
import { formatCount } from '../../components/format.ts';
import { Problem } from '../../components/States.tsx';
import { unlimitedBy } from '../sql/parameter-warnings.ts';
import { useDataSources } from './inputs.tsx';

const SHOWN_WRITERS = 100;

/** A folded section does not show its own warning, so those of several sections are repeated here. */
function OpenSections({ parameters }: { parameters: Parameter[] }): ReactNode {
  const [sections, dataSourceId] = useWatch<ReportDefinition, ['sections', 'dataSourceId']>({
    name: ['sections', 'dataSourceId'],
  });
  const dialect = useDataSources().find(({ id }) => id === dataSourceId)?.dialect;
  if (!dialect || sections.length < 2) return null;
  const open = sections.flatMap(({ query }, index) => {
    const unused = unlimitedBy(query, dialect, parameters).map(({ name }) => `:${name}`);
    const title = sectionName({ name: '', sections }, index).trim();
    return query.trim() && unused.length > 0
      ? `${title} is not limited by ${unused.join(', ')}.`
      : [];
  });
  return open.length > 0 && <Alert severity="warning">{open.join(' ')}</Alert>;
}

function SqlWriters({ reportId }: { reportId?: string }): ReactNode {
  const dataSourceId = useWatch<ReportDefinition, 'dataSourceId'>({ name: 'dataSourceId' });
  const query = new URLSearchParams({
    filter: JSON.stringify({ exceptReportId: reportId }),
    range: JSON.stringify([0, SHOWN_WRITERS - 1]),
  });
  const { data, error, refetch } = useApi<{ writers: SqlWriter[]; total: number }>(
    `${apiPath('data-sources', dataSourceId)}/sql-writers?${query}`,
    { gcTime: 0 },
  );
  if (error) {
    return (
      <Problem severity="warning" remedy="Retry" onRemedy={refetch}>
        Who else can write SQL on this data source could not be loaded. {error.message}
      </Problem>
    );
  }
  if (!data) return null;
  const { writers, total } = data;
  if (total === 0) {
    return (
      <Alert severity="info" role="note">
        Only admins can write SQL on this data source.
      </Alert>
    );
  }
  return (
    <Alert severity="warning" role="note" sx={{ '& .MuiAlert-message': { flex: 1 } }}>
      Beside the admins, {formatCount(total, 'user')} can write SQL on this data source, and so can
      read the rows of others:
      <Box
        component="ul"
        tabIndex={0}
        aria-label="Who can write SQL"
        sx={{ m: 0, mt: 0.5, pl: 2.5, maxHeight: 140, overflowY: 'auto', overflowWrap: 'anywhere' }}
      >
        {writers.map(({ id, userName, username, reportName }) => (
          <li key={id}>
            {userName} ({username}){' '}
            {reportName === null ? 'is an author' : `may edit "${reportName}"`}
          </li>
        ))}
        {total > writers.length && <li>And {total - writers.length} more</li>}
      </Box>
    </Alert>
  );
}

export function OwnRowsNotices(props: {
  parameters: Parameter[];
  reportId?: string;
}): ReactElement {
  return (
    <>
      <OpenSections parameters={props.parameters} />
      <SqlWriters reportId={props.reportId} />
    </>
  );
}
