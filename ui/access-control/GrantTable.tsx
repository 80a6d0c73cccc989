import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import type { Grant } from '../../contracts/grants.ts';
import { usePagedList } from '../api/usePagedList.ts';
import type { Column } from '../components/DataTable.tsx';
import { formatDateTime } from '../components/format.ts';
import {
  ACCESS_LEVEL_LABELS,
  ACCESS_LEVEL_TONES,
  RESOURCE_TYPE_LABELS,
} from '../components/labels.ts';
import { PagedTable } from '../components/PagedTable.tsx';
import { Panel } from '../components/Panel.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { TwoLines } from '../components/TwoLines.tsx';
import { GrantDialog } from './GrantDialog.tsx';
import { GrantFilters, NO_FILTER } from './GrantFilters.tsx';
import { RevokeDialog } from './RevokeDialog.tsx';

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

const COLUMNS: Column<Grant>[] = [
  { label: 'User', render: (grant) => <TwoLines main={grant.userName} note={grant.userEmail} /> },
  {
    label: 'Resource',
    render: (grant) => (
      <Box sx={{ minWidth: 160 }}>
        <TwoLines main={grant.resourceName} note={RESOURCE_TYPE_LABELS[grant.resourceType]} />
      </Box>
    ),
  },
  {
    label: 'Access Level',
    sortBy: 'accessLevel',
    nowrap: true,
    render: (grant) => <Level grant={grant} />,
  },
  {
    label: 'Granted By',
    sortBy: 'grantedBy',
    render: (grant) => (
      <Box sx={{ maxWidth: 240 }}>
        <TwoLines main={grant.grantedBy} note={grant.reason} />
      </Box>
    ),
  },
  {
    label: 'Granted At',
    sortBy: 'grantedAt',
    nowrap: true,
    render: (grant) => formatDateTime(grant.grantedAt),
  },
];

export function GrantTable(): ReactElement {
  const [filter, setFilter] = useState(NO_FILTER);
  const [editing, setEditing] = useState<Grant | null>(null);
  const [revoking, setRevoking] = useState<Grant | null>(null);
  const { user, ...fields } = filter;
  const list = usePagedList<Grant>('admin/access', {
    filter: { ...fields, userId: user?.id },
    sort: { field: 'grantedAt', order: 'DESC' },
  });

  const actions: Column<Grant> = {
    label: 'Actions',
    align: 'right',
    nowrap: true,
    render: (grant) => (
      <>
        <Button size="small" onClick={() => setEditing(grant)}>
          Edit
        </Button>
        <Button size="small" color="error" sx={{ mr: -1.25 }} onClick={() => setRevoking(grant)}>
          Revoke Access
        </Button>
      </>
    ),
  };
  const empty = Object.values(filter).some(Boolean)
    ? { title: 'No grants match', description: 'Try another search or filter.' }
    : {
        title: 'No grants yet',
        description: 'Regular users see a report only once they have a grant for it.',
      };

  return (
    <Panel>
      <GrantFilters filter={filter} onChange={setFilter} />
      <PagedTable
        label="Grants"
        list={list}
        columns={[...COLUMNS, actions]}
        empty={<EmptyState icon={<VpnKeyOutlined />} {...empty} />}
      />
      {editing && <GrantDialog editing={editing} onClose={() => setEditing(null)} />}
      {revoking && <RevokeDialog grant={revoking} onClose={() => setRevoking(null)} />}
    </Panel>
  );
}
