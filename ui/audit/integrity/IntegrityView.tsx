import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { Seal } from '../../../contracts/audit.ts';
import { useActions } from '../../api/data-provider.ts';
import { useCommand } from '../../api/useCommand.ts';
import { Columns } from '../../components/Columns.tsx';
import { formatNumber } from '../../components/format.ts';
import { Panel } from '../../components/Panel.tsx';
import { EmptyState } from '../../components/States.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { AuditPanel } from '../AuditPanel.tsx';
import { Digest } from '../Digest.tsx';
import { formatMoment } from '../time.ts';
import { useZone } from '../zone.ts';
import { VerifyPanel } from './VerifyPanel.tsx';

const Col = DataTable.Col<Seal>;

function SealsPanel(): ReactElement {
  const zone = useZone();
  const { sealLog } = useActions();
  const seal = useCommand(() => sealLog(), {
    success: ({ number }) =>
      `Seal ${number} covers the log so far. Keep its digest outside Almanac.`,
  });
  return (
    <AuditPanel
      title="Seals"
      subtitle="A seal covers the whole log up to its time. Keep its digest elsewhere, and check it later."
      resource="audit/seals"
      sort={{ field: 'number', order: 'DESC' }}
      perPage={10}
      actions={
        <Button size="small" variant="outlined" loading={seal.isPending} onClick={() => seal.run()}>
          Seal Now
        </Button>
      }
    >
      <ListTable label="Seals" empty={<EmptyState title="No seal yet" />}>
        <Col label="Seal" source="number" />
        <Col
          label="Sealed"
          source="at"
          className="nowrap"
          render={({ at }) => formatMoment(at, zone)}
        />
        <Col label="Events Covered" render={({ events }) => formatNumber(events)} />
        <Col label="Digest" render={({ digest }) => <Digest value={digest} />} />
      </ListTable>
    </AuditPanel>
  );
}

const LIMITS = [
  'Someone who has both the secret key and the store can rewrite anything after the last seal whose digest you kept.',
  'Without a kept digest, a log whose end was cut off, seals included, still looks whole.',
  'The order of events is proved within each stream, not across streams.',
  'The log holds what was done through Almanac. It does not see work done directly in a database.',
];

export function IntegrityView(): ReactElement {
  const limits = (
    <Panel padded title="What this does not prove">
      <Box component="ul" sx={{ m: 0, pl: 2.5, display: 'grid', gap: 1, typography: 'body2' }}>
        {LIMITS.map((limit) => (
          <li key={limit}>{limit}</li>
        ))}
      </Box>
    </Panel>
  );
  return (
    <>
      <Columns wide={<VerifyPanel />} narrow={limits} />
      <SealsPanel />
    </>
  );
}
