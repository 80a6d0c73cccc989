// The data sources that people have, which count in every folder where they can author.
import { Box, Paper } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { useGetManyAggregate } from 'react-admin';
import { useWatch } from 'react-hook-form';
import type { Group } from '../../../contracts/groups.ts';
import { Paged } from '../../components/Paged.tsx';
import { UserName } from '../../groups/UserName.tsx';
import { type Holder, useSources } from '../useSources.ts';
import type { ShareValues } from './plan.ts';

export function SourceNames(holder: Holder): string {
  const sources = useSources(holder);
  if (!sources) return '…';
  return sources.join(', ') || 'none';
}

function GroupName({ id }: { id: string }): string {
  const [group] = useGetManyAggregate<Group>('groups', { ids: [id] }).data ?? [];
  return `${group?.name ?? id} (group)`;
}

function line(holder: Holder): ReactElement {
  const id = holder.groupId ?? holder.userId ?? '';
  return (
    <li key={id}>
      {holder.groupId ? <GroupName id={id} /> : <UserName exact id={id} />}:{' '}
      <SourceNames {...holder} />
    </li>
  );
}

/** Those of the people and groups that the form has. */
export function HeldSources(): ReactNode {
  const { userIds, groupIds } = useWatch() as ShareValues;
  const holders: Holder[] = [
    ...groupIds.map((groupId) => ({ groupId })),
    ...userIds.map((userId) => ({ userId })),
  ];
  if (holders.length === 0) return null;
  return (
    <Paper variant="inset" sx={{ typography: 'body2', overflowWrap: 'anywhere' }}>
      Data sources that they already have, which count here too
      {groupIds.length > 0 && " (a group's members may have more)"}:
      <Paged items={holders} perPage={5}>
        {(shown) => (
          <Box component="ul" sx={{ m: 0, pl: 2.5 }}>
            {shown.map(line)}
          </Box>
        )}
      </Paged>
    </Paper>
  );
}
