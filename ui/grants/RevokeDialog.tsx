import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { useDataProvider, useNotify } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { formatCount } from '../components/format.ts';
import { BulkDialog } from '../lists/BulkDialog.tsx';

export function RevokeDialog({
  grant,
  onClose,
}: {
  grant: Grant;
  onClose: () => void;
}): ReactElement {
  const dataProvider = useDataProvider();
  const notify = useNotify();
  async function revoke(reason?: string): Promise<void> {
    await dataProvider.delete('access-control', { id: grant.id, meta: { reason } });
    notify('Access revoked successfully!', { type: 'success' });
  }
  return (
    <ConfirmDialog
      title="Revoke Access"
      message="Are you sure you want to revoke this access?"
      confirmLabel="Revoke"
      destructive
      askReason
      onConfirm={revoke}
      onClose={onClose}
    >
      <Typography variant="body2" sx={{ color: 'text.secondary' }}>
        <strong>{grant.userName}</strong> {grant.expired ? 'already lost' : 'loses'}{' '}
        {grant.accessLevel} access to <strong>{grant.resourceName}</strong>{' '}
        {grant.expired ? 'when the grant expired' : 'at once'}.
      </Typography>
    </ConfirmDialog>
  );
}

export function BulkRevokeDialog(props: { grants: Grant[]; onClose: () => void }): ReactElement {
  const { grants, onClose } = props;
  const dataProvider = useDataProvider();
  return (
    <BulkDialog
      title="Revoke Access"
      message={`Are you sure you want to revoke ${formatCount(grants.length, 'grant')}?`}
      confirmLabel="Revoke"
      doneLabel="Revoked"
      destructive
      records={grants}
      nameOf={(grant) => `${grant.userName}: ${grant.accessLevel} access to ${grant.resourceName}`}
      act={({ id }, reason) => dataProvider.delete('access-control', { id, meta: { reason } })}
      onClose={onClose}
    />
  );
}
