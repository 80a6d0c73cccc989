import Add from '@mui/icons-material/Add';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import { PageHeader } from '../components/PageHeader.tsx';
import { useCreateDialog } from '../components/useCreateDialog.ts';
import { GrantCards } from './GrantCards.tsx';
import { GrantDialog } from './GrantDialog.tsx';
import { GrantTable } from './GrantTable.tsx';

export default function AccessControlPage(): ReactElement {
  const granting = useCreateDialog();
  return (
    <>
      <PageHeader
        title="Access Control"
        subtitle="What each regular user may see, edit and run. Administrators may do everything."
        actions={
          <Button variant="contained" startIcon={<Add />} onClick={granting.open}>
            Grant Access
          </Button>
        }
      />
      <Stack spacing={2}>
        <GrantCards />
        <GrantTable />
      </Stack>
      {granting.isOpen && <GrantDialog onClose={granting.close} />}
    </>
  );
}
