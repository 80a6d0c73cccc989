import EventOutlined from '@mui/icons-material/EventOutlined';
import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { formatDate, formatDateTime, formatRelative } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows } from '../components/Rows.tsx';
import { EmptyState } from '../components/States.tsx';
import { TwoLines } from '../components/TwoLines.tsx';

export function UpcomingRuns({ runs }: { runs: Dashboard['upcomingRuns'] }): ReactElement {
  return (
    <Panel title="Upcoming Runs">
      {runs.length === 0 ? (
        <EmptyState
          icon={<EventOutlined />}
          title="Nothing is scheduled"
          description="The next run of each active scheduled report appears here."
        />
      ) : (
        <Rows>
          {runs.map(({ reportId, reportName, at, startDate, endDate }) => (
            <Row key={`${reportId} ${at}`}>
              <TwoLines
                main={reportName}
                note={`Covers ${formatDate(startDate)} – ${formatDate(endDate)}`}
              />
              <Box sx={{ textAlign: 'right' }}>
                <TwoLines main={formatRelative(at)} note={formatDateTime(at)} />
              </Box>
            </Row>
          ))}
        </Rows>
      )}
    </Panel>
  );
}
