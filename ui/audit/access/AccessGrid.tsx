import {
  Box,
  Stack,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
} from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { type DataProvider, removeEmpty, useDataProvider } from 'react-admin';
import { type AccessRow, type AuditUser, mailWaysInWords } from '../../../contracts/audit.ts';
import { pathInWords } from '../../../contracts/grants.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { fullName } from '../../../contracts/users.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { EmptyState, Loaded, type Query } from '../../components/States.tsx';
import { ListPagination } from '../../lists/PagedList.tsx';
import { AuditFrame, type PanelProps, type Question, useAuditList } from '../AuditPanel.tsx';
import { resourceCell, SubjectLink } from '../cells.tsx';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';
import { isPlain, Note, OwnRowsNote } from './explanations.tsx';

const USERS_PER_PAGE = 15;

interface Grid {
  users: AuditUser[];
  access: AccessRow[];
}

async function loadAll(dataProvider: DataProvider, question: Question): Promise<AccessRow[]> {
  const { resource, filter = {}, query, sort } = question;
  const rows: AccessRow[] = [];
  for (let page = 1; ; page++) {
    const { data } = await dataProvider.getList<AccessRow>(resource, {
      filter: removeEmpty(filter),
      sort,
      pagination: { page, perPage: MAX_PAGE_SIZE },
      meta: query,
    });
    rows.push(...data);
    if (data.length < MAX_PAGE_SIZE) return rows;
  }
}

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

/** A cell has room for the strongest path. The list has them all. */
function meansOf({ via, paths, grantedBy }: AccessRow): string {
  const [strongest, ...others] = paths;
  if (!strongest) return VIA_LABELS[via];
  const words = isPlain([strongest]) ? `by ${grantedBy}` : pathInWords(strongest);
  return others.length > 0 ? `${words}, and ${others.length} more` : words;
}

/** Beside another row's chip, the words must say which of the two they explain. */
function mailNote(row: AccessRow): ReactNode {
  const ways = mailWaysInWords(row);
  return ways.length > 0 && <Note key={row.id}>by mail {ways.join(', ')}</Note>;
}

function Holdings({ rows }: { rows: AccessRow[] }): ReactElement {
  if (rows.length === 0) return <Box sx={{ color: 'text.secondary' }}>–</Box>;
  const own = rows.find(({ via }) => via !== 'recipient');
  return (
    <>
      <Box sx={{ display: 'flex', gap: 0.5 }}>
        {rows.map((row) => (
          <AccessChip key={row.id} level={row.accessLevel} runOnly={row.runOnly} via={row.via} />
        ))}
      </Box>
      {own && <Note>{meansOf(own)}</Note>}
      {own && <OwnRowsNote ownRows={own.ownRows} />}
      {rows.map(mailNote)}
    </>
  );
}

function UserRow(props: { user: AuditUser; access: AccessRow[]; keys: string[] }): ReactElement {
  const { user, access, keys } = props;
  const held = access.filter(({ userId }) => userId === user.id);
  const link = <SubjectLink type="user" id={user.id} name={user.username} />;
  return (
    <TableRow>
      <TableCell component="th" scope="row" sx={{ ...PINNED, bgcolor: 'background.paper' }}>
        <TwoLines main={link} note={fullName(user) + (user.isActive ? '' : ', inactive')} />
      </TableCell>
      {keys.map((key) => (
        <TableCell key={key}>
          <Holdings rows={held.filter((row) => resourceKey(row) === key)} />
        </TableCell>
      ))}
    </TableRow>
  );
}

/** Users down, resources across. */
function AccessGrid({ users, access }: Grid): ReactElement {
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
                sx={{
                  minWidth: row.resourceName.length > 40 ? 320 : 136,
                  whiteSpace: 'normal',
                  verticalAlign: 'bottom',
                }}
              >
                {resourceCell(row)}
              </TableCell>
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {users.map((user) => (
            <UserRow key={user.id} user={user} access={access} keys={resources.map(resourceKey)} />
          ))}
        </TableBody>
      </Table>
    </TableContainer>
  );
}

/** Loads one page of accounts, and then the access of those few, however many accounts there are. */
export function GridPanel(
  props: Omit<PanelProps, 'children'> & { question: Question },
): ReactElement {
  const { question, ...panel } = props;
  const dataProvider = useDataProvider();
  const people = useAuditList<AuditUser>({
    resource: 'audit/users',
    query: question.query,
    filter: { id: question.filter?.userId, groupId: question.filter?.groupId },
    sort: { field: 'id', order: 'ASC' },
    perPage: USERS_PER_PAGE,
    isSecond: true,
  });
  const users = people.data ?? [];
  const filter = { ...question.filter, userId: users.map(({ id }) => id) };
  const grid = useQuery({
    queryKey: ['access-grid', question, users],
    queryFn: async (): Promise<Grid> => ({
      users,
      access: users.length > 0 ? await loadAll(dataProvider, { ...question, filter }) : [],
    }),
    enabled: people.data !== undefined && !people.isPlaceholderData,
    placeholderData: (previous) => previous,
  });
  const shown: Query<Grid> = people.error ? { ...people, data: undefined } : grid;
  const isOutdated = !people.error && (people.isPlaceholderData || grid.isPlaceholderData);

  return (
    <AuditFrame {...panel} fixedColumns list={people} exported={question} isOutdated={isOutdated}>
      <Loaded query={shown}>{(data) => <AccessGrid {...data} />}</Loaded>
      <Stack direction="row" sx={{ gap: 0 }}>
        <Box
          sx={{
            flex: '1 1 240px',
            px: 2,
            py: 1.25,
            typography: 'caption',
            color: 'text.secondary',
          }}
        >
          The columns are what these users could reach. The list and the exports also hold mail
          recipients who have no account. Choose a report to see whether it also goes to recipients
          from its data, or to destinations.
        </Box>
        <ListPagination />
      </Stack>
    </AuditFrame>
  );
}
