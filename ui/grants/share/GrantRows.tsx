import Close from '@mui/icons-material/Close';
import { Box, Card, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { Grant, Target } from '../../../contracts/grants.ts';
import { IconAction } from '../../components/buttons.tsx';
import { Paged } from '../../components/Paged.tsx';
import { Row, Rows, TwoLines } from '../../components/Rows.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { expiryInWords, holderName } from '../terms.ts';
import { roleOf } from './roles.ts';

interface Props {
  target: Target;
  grants: Grant[];
  onEdit: (grant: Grant) => void;
  onRevoke: (grant: Grant) => void;
}

/** The grants on the target, which can be changed here, and then those on the folders above it. */
export function GrantRows({ target, grants, onEdit, onRevoke }: Props): ReactElement {
  if (grants.length === 0) return <Typography variant="body2">Not shared with anyone.</Typography>;
  const isOwn = (grant: Grant): boolean => grant.resourceId === target.resourceId;

  function row(grant: Grant): ReactElement {
    const notes = [
      grant.userEmail,
      !isOwn(grant) && `From the folder ${grant.resourceName}`,
      grant.userIsActive === false && 'Inactive',
      expiryInWords(grant),
    ];
    return (
      <Row key={grant.id}>
        <TwoLines
          main={grant.userName ?? holderName(grant)}
          note={notes.filter(Boolean).join(' · ')}
        />
        <StatusChip
          status={grant.expired ? 'expired' : 'granted'}
          label={roleOf(grant.resourceType, grant).label}
        />
        {isOwn(grant) && (
          <Box sx={{ display: 'flex', mx: -0.75 }}>
            <IconAction label="Edit" onClick={() => onEdit(grant)} />
            <IconAction label="Revoke Access" onClick={() => onRevoke(grant)}>
              <Close />
            </IconAction>
          </Box>
        )}
      </Row>
    );
  }

  return (
    <Card role="group" aria-label="Grants">
      <Paged items={grants.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)))} perPage={10}>
        {(shown) => <Rows>{shown.map(row)}</Rows>}
      </Paged>
    </Card>
  );
}
