import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { AccessRow } from '../../../contracts/audit.ts';
import { EmptyState } from '../../components/States.tsx';
import { TwoLines } from '../../components/TwoLines.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { PersonCell, ResourceCell } from '../SubjectLink.tsx';
import { formatMoment } from '../time.ts';
import { useZone } from '../zone.ts';
import { AccessChip, VIA_LABELS } from './AccessChip.tsx';

function ability({ via, accessLevel, resourceType, resourceActive }: AccessRow): string {
  if (via === 'recipient' || accessLevel !== 'execute') return '';
  const verb = resourceType === 'master_upload' ? 'upload' : 'run';
  return resourceActive ? `could ${verb}` : 'not usable while inactive';
}

function Level({ row }: { row: AccessRow }): ReactElement {
  return (
    <Stack
      direction="row"
      sx={{ columnGap: 1, alignItems: 'center', flexWrap: 'wrap', color: 'text.secondary' }}
    >
      <AccessChip level={row.accessLevel} via={row.via} /> {ability(row)}
    </Stack>
  );
}

const Col = DataTable.Col<AccessRow>;

export function AccessList(): ReactElement {
  const zone = useZone();
  const empty = (
    <EmptyState
      title="Nobody had such access then"
      description="Deactivated users, expired grants and resources that did not exist give none."
    />
  );
  return (
    <ListTable label="Access" empty={empty}>
      <Col label="Person" source="username" render={(row) => <PersonCell row={row} />} />
      <Col label="Resource" source="resourceName" render={(row) => <ResourceCell row={row} />} />
      <Col
        label="Access"
        source="accessLevel"
        className="nowrap"
        render={(row) => <Level row={row} />}
      />
      <Col
        label="Through"
        source="via"
        className="nowrap"
        render={({ via, expiresAt }) => (
          <TwoLines
            main={VIA_LABELS[via]}
            note={expiresAt && `until ${formatMoment(expiresAt, zone)}`}
          />
        )}
      />
      <Col
        label="Allowed By"
        source="grantedBy"
        render={({ grantedBy, grantedAt }) =>
          grantedBy ? (
            <TwoLines
              main={grantedBy}
              note={grantedAt && <span className="nowrap">{formatMoment(grantedAt, zone)}</span>}
            />
          ) : (
            '-'
          )
        }
      />
      <Col label="Reason" render={({ reason }) => reason || '-'} />
    </ListTable>
  );
}
