import ErrorOutlineOutlined from '@mui/icons-material/ErrorOutlineOutlined';
import EventOutlined from '@mui/icons-material/EventOutlined';
import { Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { useConfig } from '../api/hooks.ts';
import { formatDate, formatDateTime, formatRelative } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip, toneOf } from '../components/StatusChip.tsx';
import { pageOf } from '../deliveries/deliveries.ts';
import { DeliveryChip } from '../deliveries/DeliveryChip.tsx';

const PARTS = [
  ['database', 'Database'],
  ['emailService', 'Email Service'],
  ['reportEngine', 'Report Engine'],
] as const;

/** `status` is missing when the latest check failed: an old "healthy" must not stay up. */
export function SystemStatus({ status }: { status?: Dashboard['status'] }): ReactElement {
  const mailNote = useConfig()?.mail === 'outbox' && 'No mail server: mail is kept in the outbox';
  return (
    <Panel title="System Status">
      <Rows>
        {PARTS.map(([part, label]) => (
          <Row key={part}>
            <TwoLines main={label} note={part === 'emailService' && mailNote} />
            <StatusChip status={status?.[part] ?? 'unknown'} />
          </Row>
        ))}
      </Rows>
    </Panel>
  );
}

export function FailedDeliveries({ failed }: { failed: Dashboard['failedDeliveries'] }): ReactNode {
  if (failed.length === 0) return null;
  return (
    <Panel title="Failed Deliveries">
      <Rows>
        {failed.map(({ id, reportName, scheduledFor, status, error, ...caveats }) => (
          <Row key={id} to={pageOf({ id })}>
            <IconTile tone={toneOf(status)}>
              <ErrorOutlineOutlined />
            </IconTile>
            <TwoLines
              main={reportName}
              note={[formatDateTime(scheduledFor), error].filter(Boolean).join(' · ')}
            />
            <DeliveryChip of={{ status, ...caveats }} />
          </Row>
        ))}
      </Rows>
    </Panel>
  );
}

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
