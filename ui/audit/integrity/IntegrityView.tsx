import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { Columns } from '../../components/Columns.tsx';
import { Panel } from '../../components/Panel.tsx';
import { SealsPanel } from './SealsPanel.tsx';
import { VerifyPanel } from './VerifyPanel.tsx';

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
