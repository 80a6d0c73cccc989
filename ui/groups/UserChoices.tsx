import { Box, Button, Card, Checkbox, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { fullName, type User } from '../../contracts/users.ts';
import { formatCount, formatNumber } from '../components/format.ts';
import { keepEnter } from '../components/Inputs.tsx';
import { ErrorState } from '../components/States.tsx';
import type { Matches } from '../components/useMatches.ts';

interface Props {
  matches: Matches<User>;
  /** Without a search, the matches are everyone. */
  isSearch: boolean;
  chosenIds: string[];
  onToggle: (id: string, isOn: boolean) => void;
  onAddAll: () => void;
}

const HEAD = {
  justifyContent: 'space-between',
  minHeight: 39,
  px: 1.5,
  py: 0.5,
  borderBottom: 1,
  borderColor: 'divider',
  bgcolor: 'background.subtle',
};
const CHOICE = {
  display: 'flex',
  alignItems: 'center',
  gap: 0.5,
  pl: 0.75,
  pr: 1.5,
  typography: 'body2',
  overflowWrap: 'anywhere',
  cursor: 'pointer',
  '&:hover': { bgcolor: 'action.hover' },
};

function countOf({ records, total, isCurrent }: Matches<User>): string {
  if (!isCurrent) return 'Searching…';
  if (total === 0) return 'No matches';
  if (total > records.length) return `The first ${records.length} of ${formatNumber(total)}`;
  return formatCount(total, 'person', 'people');
}

/** The users who match a search, each with a checkbox. */
export function UserChoices(props: Props): ReactElement {
  const { matches, isSearch, chosenIds, onToggle, onAddAll } = props;
  const { records, total, isCurrent, error, refetch } = matches;
  if (error) return <ErrorState error={error} onRetry={refetch} />;
  return (
    <Card role="group" aria-label="Matches">
      <Stack direction="row" sx={HEAD}>
        <Typography role="status" variant="caption" color="textSecondary">
          {countOf(matches)}
        </Typography>
        {isCurrent && total > 1 && (
          <Button size="small" onClick={onAddAll}>
            Add All {formatNumber(total)} {isSearch ? 'Matches' : 'Users'}
          </Button>
        )}
      </Stack>
      <Box sx={{ height: 168, overflowY: 'auto', py: 0.5 }}>
        {records.map((user) => (
          <Box component="label" key={user.id} sx={CHOICE}>
            <Checkbox
              size="small"
              sx={{ p: 0.75 }}
              checked={chosenIds.includes(user.id)}
              onChange={(_, isOn) => onToggle(user.id, isOn)}
              onKeyDown={keepEnter}
            />
            <span>
              {fullName(user)}{' '}
              <Typography variant="caption" color="textSecondary">
                {user.email}
                {!user.isActive && ', inactive'}
              </Typography>
            </span>
          </Box>
        ))}
      </Box>
    </Card>
  );
}
