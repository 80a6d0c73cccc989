import type { ReactElement } from 'react';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { useConfig } from '../api/useApi.ts';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { TwoLines } from '../components/TwoLines.tsx';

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
