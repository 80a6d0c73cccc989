import StarBorderRounded from '@mui/icons-material/StarBorderRounded';
import StarRounded from '@mui/icons-material/StarRounded';
import { IconButton } from '@mui/material';
import { type Query, useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { useActions } from '../api/data-provider.ts';
import { ITEM_RESOURCES } from '../folders/items.ts';

/** Stands out from the light paper and from the dark. */
const GOLD = '#c98500';

/** The lists, the record and the dashboard. A result on the same page need not load again. */
function showsStarOf(id: string, { queryKey: [source, path] }: Query): boolean {
  if (source === 'api') return path === '/dashboard' || String(path).endsWith(id);
  return Object.values(ITEM_RESOURCES).includes(String(source));
}

interface Props {
  /** A report or an upload configuration. */
  record: { id: string; favourite: boolean };
}

/** The star. It changes at once, and goes back if the server refuses. */
export function FavouriteButton({ record: { id, favourite } }: Props): ReactElement {
  const { setFavourite } = useActions();
  const queries = useQueryClient();
  const notify = useNotify();
  const { mutate, isPending, variables } = useMutation({
    // Quick clicks reach the server in their order.
    scope: { id: `favourite ${id}` },
    mutationFn: (wanted: boolean) => setFavourite(id, wanted),
    onError: (error) => notify(error.message, { type: 'error' }),
    onSettled: () => queries.invalidateQueries({ predicate: (query) => showsStarOf(id, query) }),
  });
  const isOn = isPending ? variables : favourite;
  return (
    <IconButton
      size="small"
      aria-label="Favourite"
      aria-pressed={isOn}
      title={isOn ? 'Remove from favourites' : 'Add to favourites'}
      onClick={() => mutate(!isOn)}
    >
      {isOn ? (
        <StarRounded fontSize="small" sx={{ color: GOLD }} />
      ) : (
        <StarBorderRounded fontSize="small" />
      )}
    </IconButton>
  );
}
