import HourglassEmptyOutlined from '@mui/icons-material/HourglassEmptyOutlined';
import { Button } from '@mui/material';
import type { ReactElement } from 'react';
import { Link } from 'react-admin';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { withQuery } from '../api/request.ts';
import { formatDateTime, formatNumber, formatPeriod } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { DELIVERIES, pageOf } from '../deliveries/deliveries.ts';
import { useSendNow } from '../deliveries/useSendNow.tsx';

const ALL_WAITING = withQuery(`/${DELIVERIES}`, { filter: { status: 'waiting' } });

type Props = Pick<Dashboard, 'waitingDeliveries' | 'waitingCount'>;

function noteOn(delivery: Props['waitingDeliveries'][number]): string {
  const deadline = formatDateTime(delivery.waitDeadline);
  const state = delivery.isPaused
    ? `The report is paused. This is missed unless it is activated by ${deadline}`
    : `Waits until ${deadline}`;
  return `${formatPeriod(delivery)} · ${state}`;
}

export function WaitingPanel({ waitingDeliveries: shown, waitingCount }: Props): ReactElement {
  const sendNow = useSendNow();
  const all = waitingCount > shown.length && (
    <Link to={ALL_WAITING}>Show all {formatNumber(waitingCount)}</Link>
  );
  return (
    <>
      {shown.length > 0 && (
        <Panel title="Waiting Deliveries" actions={all}>
          <Rows>
            {shown.map((delivery) => (
              <Row key={delivery.id}>
                <IconTile tone="info">
                  <HourglassEmptyOutlined />
                </IconTile>
                <TwoLines
                  main={<Link to={pageOf(delivery)}>{delivery.reportName}</Link>}
                  note={noteOn(delivery)}
                />
                {delivery.canSendNow && (
                  <Button size="small" variant="outlined" onClick={() => sendNow.open(delivery)}>
                    Send Now
                  </Button>
                )}
              </Row>
            ))}
          </Rows>
        </Panel>
      )}
      {sendNow.dialog}
    </>
  );
}
