import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import { Button, Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable, useDataProvider } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { formatCount, formatDateTime } from '../components/format.ts';
import {
  ACCESS_LEVEL_LABELS,
  ACCESS_LEVEL_TONES,
  RESOURCE_TYPE_LABELS,
} from '../components/labels.ts';
import { DeleteDialog } from '../components/record-dialogs.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { BulkDialog } from '../lists/BulkDialog.tsx';
import { ListTable } from '../lists/tables.tsx';
import { GrantDialog } from './GrantDialog.tsx';

function RevokeDialog({ grant, onClose }: { grant: Grant; onClose: () => void }): ReactElement {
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

function Holder({ grant }: { grant: Grant }): ReactElement {
  const name = (
    <>
      {grant.userName} {!grant.userIsActive && <StatusChip status="inactive" label="Inactive" />}
    </>
  );
  return <TwoLines main={name} note={grant.userEmail} />;
}

function Level({ grant }: { grant: Grant }): ReactElement {
  const { accessLevel, expired, expiresAt } = grant;
  const tone = expired ? 'neutral' : ACCESS_LEVEL_TONES[accessLevel];
  return (
    <TwoLines
      main={
        <StatusChip status={accessLevel} label={ACCESS_LEVEL_LABELS[accessLevel]} tone={tone} />
      }
      note={expiresAt && `${expired ? 'Expired' : 'Until'} ${formatDateTime(expiresAt)}`}
    />
  );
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
        empty={
          <EmptyState
            icon={<VpnKeyOutlined />}
            title="No grants yet"
            description="Regular users see a report only once they have a grant for it."
          />
        }
        noMatch={
          <EmptyState
            icon={<VpnKeyOutlined />}
            title="No grants match"
            description="Try another search or filter."
          />
        }
      >
        <Col label="User" width="22%" render={(grant) => <Holder grant={grant} />} />
        <Col
          label="Resource"
          render={(grant) => (
            <TwoLines main={grant.resourceName} note={RESOURCE_TYPE_LABELS[grant.resourceType]} />
          )}
        />
        <Col
          label="Access Level"
          source="accessLevel"
          render={(grant) => <Level grant={grant} />}
        />
        <Col
          label="Granted By"
          source="grantedBy"
          render={(grant) => <TwoLines main={grant.grantedBy} note={grant.reason} />}
        />
        <Col
          label="Granted At"
          source="grantedAt"
          className="nowrap"
          render={(grant) => formatDateTime(grant.grantedAt)}
        />
        <Col label="Actions" align="right" className="nowrap" render={buttons} />
      </ListTable>
      {editing && <GrantDialog editing={editing} onClose={() => setEditing(null)} />}
      {selected && <BulkRevokeDialog grants={selected} onClose={() => setSelected(null)} />}
      {revoking && <RevokeDialog grant={revoking} onClose={() => setRevoking(null)} />}
    </>
  );
}
