import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import { Box, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { Link } from 'react-admin';
import type { Execution } from '../../contracts/executions.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { formatDateTime, formatRelative } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { EmptyState } from '../components/States.tsx';
import { pageOf, starterOf } from '../executions/executions.ts';
import { describeRows } from '../reports/runs/row-counts.ts';
import { describeRun } from '../reports/runs/run-values.ts';
import { useDeclared } from '../reports/runs/ValuesLine.tsx';

const VALUE_LENGTH = 40;

function ResultRow({ run }: { run: Execution }): ReactElement {
  const { user } = useCurrentUser();
  const declared = useDeclared({ kind: 'instant_report', run });
  const facts = [describeRun(run, declared, VALUE_LENGTH), describeRows(run)].filter(Boolean);
  const starter = run.startedBy === user.username && !run.asUsername ? 'you' : starterOf(run);
  return (
    <Row to={pageOf(run)}>
      <TwoLines main={run.reportName} note={facts.join(' · ')} />
      <Box
        title={formatDateTime(run.startTime)}
        sx={{ maxWidth: '35%', textAlign: 'right', typography: 'caption', color: 'text.secondary' }}
      >
        <div>{formatRelative(run.startTime)}</div>
        <Typography variant="inherit" noWrap>
          by {starter}
        </Typography>
      </Box>
    </Row>
  );
}

export function ResultsPanel({ runs }: { runs: Execution[] }): ReactElement {
  const history = runs.length > 0 && (
    <Link to="/instant-reports/executions" sx={{ typography: 'body2', fontWeight: 550 }}>
      All results
    </Link>
  );
  return (
    <Panel title="Latest Results" actions={history}>
      {runs.length === 0 ? (
        <EmptyState
          icon={<TableChartOutlined />}
          title="No results yet"
          description="Run a report, and its result is one click away from here."
        />
      ) : (
        <Rows>
          {runs.map((run) => (
            <ResultRow key={run.id} run={run} />
          ))}
        </Rows>
      )}
    </Panel>
  );
}
