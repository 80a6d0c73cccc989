import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import { Button, Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable, useDataProvider } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { formatCount, formatDateTime } from '../components/format.ts';
import { RESOURCE_TYPE_LABELS } from '../components/labels.ts';
import { DeleteDialog, type RecordProps } from '../components/record-dialogs.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { BulkDialog } from '../lists/BulkDialog.tsx';
import { InstantField, ListTable } from '../lists/tables.tsx';
import { GrantDialog } from './GrantDialog.tsx';
import { LevelChip } from './LevelChip.tsx';

function RevokeDialog({ record: grant, onClose }: RecordProps<Grant>): ReactElement {
  return (
    <DeleteDialog
      resource="access-control"
      id={grant.id}
      success="Access revoked successfully!"
      title="Revoke Access"
      message="Are you sure you want to revoke this access?"
      confirmLabel="Revoke"
      askReason
      onClose={onClose}
    >
      <Typography variant="body2" sx={{ color: 'text.secondary' }}>
        <strong>{grant.userName}</strong> {grant.expired ? 'already lost' : 'loses'}{' '}
        {grant.accessLevel} access to <strong>{grant.resourceName}</strong>{' '}
        {grant.expired ? 'when the grant expired' : 'at once'}.
      </Typography>
    </DeleteDialog>
  );
}

function BulkRevokeDialog(props: { grants: Grant[]; onClose: () => void }): ReactElement {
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

const Col = DataTable.Col<Grant>;

function holderCell(grant: Grant): ReactElement {
  const name = (
    <>
      {grant.userName} {!grant.userIsActive && <StatusChip status="inactive" label="Inactive" />}
    </>
  );
  return <TwoLines main={name} note={grant.userEmail} />;
}

function levelCell({ accessLevel, expired, expiresAt }: Grant): ReactElement {
  const note = expiresAt && `${expired ? 'Expired' : 'Until'} ${formatDateTime(expiresAt)}`;
  return <TwoLines main={<LevelChip level={accessLevel} expired={expired} />} note={note} />;
}

export function GrantTable(): ReactElement {
  const [editing, setEditing] = useState<Grant | null>(null);
  const [revoking, setRevoking] = useState<Grant | null>(null);
  const [selected, setSelected] = useState<Grant[] | null>(null);
  const buttons = (grant: Grant): ReactElement => (
    <>
      <Button size="small" sx={{ minWidth: 0 }} onClick={() => setEditing(grant)}>
        Edit
      </Button>
      <Button size="small" color="error" sx={{ mr: -1.25 }} onClick={() => setRevoking(grant)}>
        Revoke Access
      </Button>
    </>
  );
  return (
    <>
      <ListTable<Grant>
        label="Grants"
        bulkActions={(grants) => (
          <Button size="small" color="error" onClick={() => setSelected(grants)}>
            Revoke Selected
          </Button>
        )}
        empty={{
          icon: <VpnKeyOutlined />,
          title: 'No grants yet',
          description: 'Regular users see a report only once they have a grant for it.',
        }}
        noMatch={{
          icon: <VpnKeyOutlined />,
          title: 'No grants match',
          description: 'Try another search or filter.',
        }}
      >
        <Col label="User" width="22%" render={holderCell} />
        <Col
          label="Resource"
          render={(grant) => (
            <TwoLines main={grant.resourceName} note={RESOURCE_TYPE_LABELS[grant.resourceType]} />
          )}
        />
        <Col label="Access Level" source="accessLevel" render={levelCell} />
        <Col
          label="Granted By"
          source="grantedBy"
          render={(grant) => <TwoLines main={grant.grantedBy} note={grant.reason} />}
        />
        <Col label="Granted At" source="grantedAt" className="nowrap" field={InstantField} />
        <Col label="Actions" align="right" className="nowrap" render={buttons} />
      </ListTable>
      {editing && <GrantDialog record={editing} onClose={() => setEditing(null)} />}
      {selected && <BulkRevokeDialog grants={selected} onClose={() => setSelected(null)} />}
      {revoking && <RevokeDialog record={revoking} onClose={() => setRevoking(null)} />}
    </>
  );
}
