import WarningAmber from '@mui/icons-material/WarningAmber';
import { Alert, Box, Card, Stack, TextField, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useDataProvider } from 'react-admin';
import {
  type Grant,
  pathInWords,
  type PersonWithAccess,
  type Target,
} from '../../../contracts/grants.ts';
import { formatCount, formatSome } from '../../components/format.ts';
import { keepEnter } from '../../components/Inputs.tsx';
import { listAll } from '../../components/list-all.ts';
import { Row, Rows, TwoLines } from '../../components/Rows.tsx';
import { ErrorState, LoadingState } from '../../components/States.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { useMatches } from '../../components/useMatches.ts';
import { RowsPagination } from '../../lists/PagedList.tsx';
import { SourceNames } from './HeldSources.tsx';
import { roleReached } from './roles.ts';

const PEOPLE = 'shares/people';
const PER_PAGE = 10;

/** Names those who hold `write` on a folder, and lack the other half of being an author. */
export function WritersWithoutSource(props: { target: Target; grants: Grant[] }): ReactNode {
  const { target, grants } = props;
  const dataProvider = useDataProvider();
  const writing = new Set(
    grants.filter((grant) => grant.accessLevel === 'write' && !grant.expired).map(({ id }) => id),
  );
  const { data = [] } = useQuery({
    queryKey: [PEOPLE, target],
    queryFn: () => listAll<PersonWithAccess>(dataProvider, PEOPLE, { meta: target }),
    enabled: writing.size > 0,
  });
  const names = data
    .filter(({ paths }) => paths.some(({ grantId, asAuthor }) => writing.has(grantId) && !asAuthor))
    .map(({ userName, username }) => `${userName} (${username})`);
  if (names.length === 0) return null;
  return (
    <Alert severity="warning">
      {formatSome(names, 5)} cannot author yet, having no data source. Share with them again as Can
      author, and choose one.
    </Alert>
  );
}

function personRow({ resourceType }: Target, person: PersonWithAccess): ReactElement {
  const { id, userName, username, paths, ownRowsProblem } = person;
  const isAuthor = resourceType === 'folder' && paths.some(({ asAuthor }) => asAuthor);
  const note = (
    <>
      {paths.map((path) => (
        <div key={path.grantId}>{pathInWords(path)}</div>
      ))}
      {isAuthor && (
        <div>
          Data sources: <SourceNames userId={id} />
        </div>
      )}
      {ownRowsProblem && (
        <Box sx={{ display: 'flex', gap: 0.5, color: 'warning.main', fontWeight: 550 }}>
          <WarningAmber titleAccess="Warning" sx={{ fontSize: 16 }} />
          {ownRowsProblem}. This report refuses their runs.
        </Box>
      )}
    </>
  );
  return (
    <Row key={id}>
      <TwoLines main={`${userName} (${username})`} note={note} />
      <StatusChip
        status={ownRowsProblem ? 'warning' : 'granted'}
        label={roleReached(resourceType, person).label}
      />
    </Row>
  );
}

/** The people whom the grants reach, each with every way in which they do. */
export function PeopleReached({ target }: { target: Target }): ReactElement {
  const [text, setText] = useState('');
  const [page, setPage] = useState(1);
  const { records, total, isCurrent, error, refetch } = useMatches<PersonWithAccess>(PEOPLE, text, {
    meta: target,
    sort: { field: 'userName', order: 'ASC' },
    pagination: { page, perPage: PER_PAGE },
  });
  if (isCurrent && records.length === 0 && page > 1) setPage(1);

  function content(): ReactElement {
    if (error) return <ErrorState error={error} onRetry={refetch} />;
    if (records.length === 0 && !isCurrent) return <LoadingState height={64} />;
    if (records.length === 0) {
      const none = text ? 'Nobody matches.' : 'No grant reaches an active user.';
      return <Typography variant="body2">{none}</Typography>;
    }
    return (
      <Card role="group" aria-label="People with access">
        <Rows>{records.map((person) => personRow(target, person))}</Rows>
        <RowsPagination {...{ page, setPage, total }} perPage={PER_PAGE} />
      </Card>
    );
  }

  return (
    <>
      <Stack direction="row" sx={{ justifyContent: 'space-between' }}>
        <Typography variant="h3">
          {total > 0 && !text ? formatCount(total, 'Person', 'People') : 'People'} Reached
        </Typography>
        <TextField
          type="search"
          placeholder="Search people"
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setPage(1);
          }}
          onKeyDown={keepEnter}
          slotProps={{ htmlInput: { 'aria-label': 'Search people' } }}
        />
      </Stack>
      {content()}
    </>
  );
}
