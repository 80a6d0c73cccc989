import { Box, Typography } from '@mui/material';
import { type ReactElement, useRef } from 'react';
import { useDataProvider } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { formatCount } from '../components/format.ts';
import type { RecordProps } from '../components/record-dialogs.tsx';
import type { LossProps } from '../leavers/useLeaverOffer.tsx';
import { BulkDialog } from '../lists/BulkDialog.tsx';
import { KeptAccess, KeptSources } from './AfterRevoking.tsx';
import { accessInWords, givesEditing, holderName, isAuthorGrant } from './terms.ts';

export function RevokeDialog(props: RecordProps<Grant> & LossProps): ReactElement {
  const { record: grant, onEditingLost, onClose } = props;
  const dataProvider = useDataProvider();
  return (
    <ConfirmDialog
      success="Access revoked successfully!"
      title="Revoke Access"
      message="Are you sure you want to revoke this access?"
      confirmLabel="Revoke"
      destructive
      askReason
      onConfirm={async (reason) => {
        await dataProvider.delete('access-control', { id: grant.id, meta: { reason } });
        if (givesEditing(grant)) onEditingLost([grant]);
      }}
      onClose={onClose}
    >
      <Box
        aria-live="polite"
        sx={{ display: 'grid', gap: 1.5, typography: 'body2', overflowWrap: 'anywhere' }}
      >
        <Typography variant="body2" color="textSecondary">
          The grant to <strong>{holderName(grant)}</strong> of {accessInWords(grant)} to{' '}
          <strong>{grant.resourceName}</strong>{' '}
          {grant.expired ? 'has expired already' : 'ends at once'}.
        </Typography>
        <KeptAccess grant={grant} />
        {isAuthorGrant(grant) && <KeptSources grant={grant} />}
      </Box>
    </ConfirmDialog>
  );
}

export function BulkRevokeDialog(
  props: LossProps & { grants: Grant[]; onClose: () => void },
): ReactElement {
  const { grants, onEditingLost, onClose } = props;
  const dataProvider = useDataProvider();
  // A revocation whose answer was lost may have happened too.
  const tried = useRef<Grant[]>([]);
  const message = [
    `Are you sure you want to revoke ${formatCount(grants.length, 'grant')}?`,
    'People keep what other grants give them.',
    grants.some(isAuthorGrant) &&
      "An author's grants on data sources stay, unless they are listed here.",
  ];
  return (
    <BulkDialog
      title="Revoke Access"
      message={message.filter(Boolean).join(' ')}
      confirmLabel="Revoke"
      doneLabel="Revoked"
      destructive
      records={grants}
      nameOf={(grant) => `${holderName(grant)}: ${accessInWords(grant)} to ${grant.resourceName}`}
      act={(grant, reason) => {
        tried.current.push(grant);
        return dataProvider.delete('access-control', { id: grant.id, meta: { reason } });
      }}
      onClose={() => {
        onClose();
        onEditingLost(tried.current.filter(givesEditing));
      }}
    />
  );
}
