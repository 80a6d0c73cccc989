import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { DataTable } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { formatDateTime } from '../components/format.ts';
import {
  ACCESS_LEVEL_LABELS,
  ACCESS_LEVEL_TONES,
  RESOURCE_TYPE_LABELS,
} from '../components/labels.ts';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { TwoLines } from '../components/TwoLines.tsx';
import { ListTable } from '../lists/tables.tsx';
import { GrantDialog } from './GrantDialog.tsx';
import { BulkRevokeDialog, RevokeDialog } from './RevokeDialog.tsx';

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
