import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import { Button } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable } from 'react-admin';
import type { Grant } from '../../contracts/grants.ts';
import { TARGET_TYPE_LABELS } from '../components/labels.ts';
import { TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import type { LossProps } from '../leavers/useLeaverOffer.tsx';
import { InstantField, ListTable } from '../lists/tables.tsx';
import { GrantDialog } from './GrantDialog.tsx';
import { LevelChip } from './LevelChip.tsx';
import { BulkRevokeDialog, RevokeDialog } from './RevokeDialog.tsx';
import { expiryInWords, isRunOnly } from './terms.ts';

const Col = DataTable.Col<Grant>;

function holderCell(grant: Grant): ReactElement {
  if (grant.groupId) return <TwoLines main={grant.groupName} note="Group" />;
  const name = (
    <>
      {grant.userName} {!grant.userIsActive && <StatusChip status="inactive" label="Inactive" />}
    </>
  );
  return <TwoLines main={name} note={grant.userEmail} />;
}

function levelCell(grant: Grant): ReactElement {
  const { accessLevel, expired } = grant;
  const chip = <LevelChip level={accessLevel} runOnly={isRunOnly(grant)} expired={expired} />;
  return <TwoLines main={chip} note={expiryInWords(grant)} />;
}

export function GrantTable(loss: LossProps): ReactElement {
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
            <TwoLines main={grant.resourceName} note={TARGET_TYPE_LABELS[grant.resourceType]} />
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
      {editing && <GrantDialog {...loss} record={editing} onClose={() => setEditing(null)} />}
      {selected && (
        <BulkRevokeDialog {...loss} grants={selected} onClose={() => setSelected(null)} />
      )}
      {revoking && <RevokeDialog {...loss} record={revoking} onClose={() => setRevoking(null)} />}
    </>
  );
}
