import ErrorOutlineOutlined from '@mui/icons-material/ErrorOutlineOutlined';
import type { ReactElement } from 'react';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { formatDateTime } from '../components/format.ts';
import { IconTile } from '../components/IconTile.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows } from '../components/Rows.tsx';
import { toneOf } from '../components/StatusChip.tsx';
import { TwoLines } from '../components/TwoLines.tsx';
import { DeliveryChip } from '../deliveries/DeliveryChip.tsx';

export function FailedDeliveries(props: {
  deliveries: Dashboard['failedDeliveries'];
}): ReactElement {
  return (
    <Panel title="Failed Deliveries">
      <Rows>
        {props.deliveries.map(({ id, reportName, scheduledFor, status, error, ...caveats }) => (
          <Row key={id} to={`/auto-mail/deliveries/${encodeURIComponent(id)}`}>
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
