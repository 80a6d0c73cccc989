import { Box, Button, Chip, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { formatCount } from '../components/format.ts';
import { Paged } from '../components/Paged.tsx';
import { UserName } from './UserName.tsx';

interface Props {
  memberIds: string[];
  onRemove: (id: string) => void;
  onRemoveAll: () => void;
}

export function ChosenMembers({ memberIds, onRemove, onRemoveAll }: Props): ReactElement {
  return (
    <Box role="group" aria-label="Chosen">
      <Stack direction="row" sx={{ justifyContent: 'space-between', minHeight: 30, mb: 0.5 }}>
        <Typography role="status" variant="body2" sx={{ fontWeight: 550 }}>
          {formatCount(memberIds.length, 'member')}
        </Typography>
        {memberIds.length > 1 && (
          <Button size="small" onClick={onRemoveAll}>
            Remove All
          </Button>
        )}
      </Stack>
      <Paged items={memberIds} perPage={30}>
        {(shown) => (
          <Stack direction="row" sx={{ gap: 0.5 }}>
            {shown.map((id) => (
              <Chip key={id} label={<UserName exact id={id} />} onDelete={() => onRemove(id)} />
            ))}
          </Stack>
        )}
      </Paged>
    </Box>
  );
}
