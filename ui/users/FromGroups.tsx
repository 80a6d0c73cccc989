import { Box, Paper, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useDataProvider } from 'react-admin';
import type { Group } from '../../contracts/groups.ts';
import { MAX_LIST_VALUES } from '../../contracts/limits.ts';
import { AttributeList } from '../components/AttributeList.tsx';
import { listAll } from '../components/list-all.ts';
import { Loaded } from '../components/States.tsx';

function groupAttributes({ id, name, attributes }: Group): ReactElement {
  return (
    <Box key={id}>
      <Typography variant="caption" color="textSecondary" sx={{ overflowWrap: 'anywhere' }}>
        From the group {name}
      </Typography>
      <AttributeList attributes={attributes} most={MAX_LIST_VALUES} />
    </Box>
  );
}

/** The attributes that a user has through their groups, which count together with their own. */
export function FromGroups({ userId }: { userId: string }): ReactElement {
  const dataProvider = useDataProvider();
  const query = useQuery({
    queryKey: ['groups-of', userId],
    queryFn: () => listAll<Group>(dataProvider, 'groups', { filter: { memberId: userId } }),
  });
  return (
    <Loaded query={query}>
      {(groups) => {
        const giving = groups.filter(({ attributes }) => Object.keys(attributes).length > 0);
        if (giving.length === 0) return null;
        return (
          <Paper variant="inset" sx={{ display: 'grid', gap: 1 }}>
            {giving.map(groupAttributes)}
          </Paper>
        );
      }}
    </Loaded>
  );
}
