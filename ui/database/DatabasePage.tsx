import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import { Columns } from '../components/Columns.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { RefreshButton } from '../components/RefreshButton.tsx';
import { AdminActivityPanel } from './AdminActivityPanel.tsx';
import { Backups } from './Backups.tsx';
import { DatabaseCards } from './DatabaseCards.tsx';
import { HealthTiles } from './HealthTiles.tsx';
import { Operations } from './Operations.tsx';

export default function DatabasePage(): ReactElement {
  return (
    <>
      <PageHeader
        title="Database Administration"
        subtitle="Health, activity and upkeep of this installation."
        actions={<RefreshButton />}
      />
      <Stack spacing={2}>
        <HealthTiles />
        <DatabaseCards />
        <Columns
          wide={<AdminActivityPanel />}
          narrow={
            <>
              <Operations />
              <Backups />
            </>
          }
        />
      </Stack>
    </>
  );
}
