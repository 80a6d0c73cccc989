import { Alert } from '@mui/material';
import { Fragment, type ReactNode } from 'react';
import { Link, useListContext } from 'react-admin';
import { fullName } from '../../contracts/users.ts';
import { listOfGroup } from '../groups/links.ts';
import { useMember } from '../groups/useMember.ts';

/** Filtered by a user, the list holds only their own grants. This leads to those of their groups. */
export function GroupsOfUser(): ReactNode {
  const user = useMember(useListContext().filterValues.userId);
  if (!user || user.groups.length === 0) return null;
  return (
    <Alert severity="info" role="note" sx={{ m: 2, overflowWrap: 'anywhere' }}>
      Only their own grants are listed. {fullName(user)} also has the grants of their groups:{' '}
      {user.groups.map(({ id, name }, index) => (
        <Fragment key={id}>
          {index > 0 && ', '}
          <Link to={listOfGroup('access-control', id)} color="inherit" underline="always">
            {name}
          </Link>
        </Fragment>
      ))}
    </Alert>
  );
}
