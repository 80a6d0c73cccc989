import Box from '@mui/material/Box';
import Table from '@mui/material/Table';
import TableBody from '@mui/material/TableBody';
import TableCell from '@mui/material/TableCell';
import TableContainer from '@mui/material/TableContainer';
import TableHead from '@mui/material/TableHead';
import TableRow from '@mui/material/TableRow';
import type { ReactElement } from 'react';
import type { AccessRow, AuditUser } from '../../../contracts/audit.ts';
import { fullName } from '../../../contracts/users.ts';
import { EmptyState } from '../../components/States.tsx';
import { TwoLines } from '../../components/TwoLines.tsx';
import { ResourceCell, SubjectLink } from '../SubjectLink.tsx';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';
import type { Grid } from './useAccessGrid.ts';

const PINNED = {
  position: 'sticky',
  left: 0,
  minWidth: 140,
  maxWidth: 260,
  borderRight: 1,
  borderColor: 'divider',
};

function resourceKey(row: AccessRow): string {
  return `${row.resourceType}:${row.resourceId}`;
}

function resourcesIn(access: AccessRow[]): AccessRow[] {
  return [...new Map(access.map((row) => [resourceKey(row), row])).values()].sort(
    (a, b) =>
      a.resourceType.localeCompare(b.resourceType) || a.resourceName.localeCompare(b.resourceName),
  );
}

function Holdings({ rows }: { rows: AccessRow[] }): ReactElement {
  if (rows.length === 0) return <Box sx={{ color: 'text.secondary' }}>–</Box>;
  const own = rows.find(({ via }) => via !== 'recipient');
  return (
    <>
      <Box sx={{ display: 'flex', gap: 0.5 }}>
        {rows.map((row) => (
          <AccessChip key={row.id} level={row.accessLevel} via={row.via} />
        ))}
      </Box>
      <Box sx={{ typography: 'caption', color: 'text.secondary', whiteSpace: 'nowrap' }}>
        {own && (own.via === 'grant' ? `by ${own.grantedBy}` : VIA_LABELS[own.via])}
      </Box>
    </>
  );
}

function UserRow(props: {
  user: AuditUser;
  held: AccessRow[];
  resources: AccessRow[];
}): ReactElement {
  const { user, held, resources } = props;
  const link = (
    <SubjectLink type="user" id={user.id}>
      {user.username}
    </SubjectLink>
  );
  return (
    <TableRow>
      <TableCell component="th" scope="row" sx={{ ...PINNED, bgcolor: 'background.paper' }}>
        <TwoLines main={link} note={fullName(user) + (user.isActive ? '' : ', inactive')} />
      </TableCell>
      {resources.map(resourceKey).map((key) => (
        <TableCell key={key}>
          <Holdings rows={held.filter((row) => resourceKey(row) === key)} />
        </TableCell>
      ))}
    </TableRow>
  );
}

/** Users down, resources across. */
export function AccessGrid({ users, access }: Grid): ReactElement {
  if (users.length === 0) return <EmptyState title="No such account existed then" />;
  const resources = resourcesIn(access);
  return (
    <TableContainer tabIndex={0} sx={{ outlineOffset: -2 }}>
      <Table aria-label="Access by user and resource" sx={{ borderCollapse: 'separate' }}>
        <TableHead>
          <TableRow>
            <TableCell sx={PINNED}>User</TableCell>
            {resources.map((row) => (
              <TableCell
                key={resourceKey(row)}
                sx={{ minWidth: 136, maxWidth: 260, whiteSpace: 'normal', verticalAlign: 'bottom' }}
              >
                <ResourceCell row={row} />
              </TableCell>
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {users.map((user) => (
            <UserRow
              key={user.id}
              user={user}
              held={access.filter(({ userId }) => userId === user.id)}
              resources={resources}
            />
          ))}
        </TableBody>
      </Table>
    </TableContainer>
  );
}
