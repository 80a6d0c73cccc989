import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { request, withQuery } from '../api/request.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';

export function RevokeDialog({
  grant,
  onClose,
}: {
  grant: Grant;
  onClose: () => void;
}): ReactElement {
  const notify = useNotify();
  async function revoke(reason?: string): Promise<void> {
    await request('DELETE', withQuery(`/admin/access/${encodeURIComponent(grant.id)}`, { reason }));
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
