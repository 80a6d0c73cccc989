import Add from '@mui/icons-material/Add';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import { type ReactElement, useDeferredValue, useState } from 'react';
import { PageHeader } from '../components/PageHeader.tsx';
import { useCreateDialog } from '../components/useCreateDialog.ts';
import { type Outcome, OutcomeDialog } from './OutcomeDialog.tsx';
import { type UserAction, UserActionDialog } from './UserActionDialog.tsx';
import { UserCards } from './UserCards.tsx';
import { UserFormDialog } from './UserFormDialog.tsx';
import { UserTable } from './UserTable.tsx';

export default function UsersPage(): ReactElement {
  const creating = useCreateDialog();
  const [action, setAction] = useState<UserAction | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  // A success shows once its form has closed and handed the focus back, so that it can do the same.
  const isFormOpen = creating.isOpen || action !== null;
  const shown = useDeferredValue(outcome?.title === 'Success' && isFormOpen ? null : outcome);
  return (
    <>
      <PageHeader
        title="User Management"
        subtitle="Who can sign in, and in which role."
        actions={
          <Button variant="contained" startIcon={<Add />} onClick={creating.open}>
            Create User
          </Button>
        }
      />
      <Stack spacing={2}>
        <UserCards />
        <UserTable onAction={setAction} />
      </Stack>
      {creating.isOpen && <UserFormDialog onOutcome={setOutcome} onClose={creating.close} />}
      {action && (
        <UserActionDialog {...action} onOutcome={setOutcome} onClose={() => setAction(null)} />
      )}
      {shown && <OutcomeDialog {...shown} onClose={() => setOutcome(null)} />}
    </>
  );
}
