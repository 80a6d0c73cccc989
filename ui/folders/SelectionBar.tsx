import DriveFileMoveOutlined from '@mui/icons-material/DriveFileMoveOutlined';
import { Button, Stack, Typography } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useDataProvider, useListContext, useNotify } from 'react-admin';
import { MAX_MOVED_ITEMS } from '../../contracts/limits.ts';
import { formatNumber } from '../components/format.ts';
import { useFiling } from './filing-context.ts';
import type { Filed } from './items.ts';

const LIMIT = `At most ${MAX_MOVED_ITEMS} move at once.`;

/** While something is selected, the bar stays in view as the cards scroll. */
const IN_VIEW = { position: 'sticky', top: 52, zIndex: 2, bgcolor: 'background.default' };

/** Selects the cards of the list, on this page or on all, and moves them. */
export function SelectionBar(): ReactNode {
  const { type, selected, select, isSearching, move } = useFiling();
  const list = useListContext<Filed>();
  const { data: shown = [], total = 0 } = list;
  const dataProvider = useDataProvider();
  const notify = useNotify();

  // The cards lag behind a search, so the server is asked what matches.
  const matches = useMutation({
    mutationFn: () =>
      dataProvider.getList<Filed>(list.resource, {
        filter: { ...list.filterValues, ...list.filter },
        sort: list.sort,
        pagination: { page: 1, perPage: MAX_MOVED_ITEMS },
      }),
    onSuccess: ({ data }) => select(data),
    onError: ({ message }) => notify(`Nothing was selected. ${message}`, { type: 'error' }),
  });
  function moveMatches(): void {
    matches.mutate(undefined, {
      onSuccess({ data, total: found = 0 }) {
        if (found > 0 && found <= MAX_MOVED_ITEMS) move({ type, records: data });
      },
    });
  }

  if (total === 0 && selected.size === 0) return null;
  const fits = total <= MAX_MOVED_ITEMS;
  const isOverLimit = selected.size > MAX_MOVED_ITEMS;
  const status = [
    selected.size > 0 && `${formatNumber(selected.size)} selected.`,
    (isOverLimit || !fits) && LIMIT,
  ];
  return (
    <Stack
      role="group"
      aria-label="Selection"
      direction="row"
      sx={{ gap: 0.5, py: 0.75, mb: 0.75, ...(selected.size > 0 && IN_VIEW) }}
    >
      {total > 0 && (
        <Button size="small" onClick={() => matches.mutate()}>
          {fits ? 'Select All' : `Select First ${MAX_MOVED_ITEMS}`}
        </Button>
      )}
      {total > shown.length && (
        <Button size="small" onClick={() => select([...selected.values(), ...shown])}>
          Select This Page
        </Button>
      )}
      {selected.size === 0 && isSearching && fits && (
        <Button size="small" onClick={moveMatches}>
          Move All Matches
        </Button>
      )}
      {selected.size > 0 && (
        <>
          <Button size="small" onClick={() => select([])}>
            Select None
          </Button>
          <Button
            size="small"
            variant="outlined"
            startIcon={<DriveFileMoveOutlined />}
            disabled={isOverLimit}
            onClick={() => move({ type, records: [...selected.values()] })}
          >
            Move
          </Button>
        </>
      )}
      <Typography role="status" variant="body2" color="textSecondary" sx={{ ml: 1 }}>
        {status.filter(Boolean).join(' ')}
      </Typography>
    </Stack>
  );
}
