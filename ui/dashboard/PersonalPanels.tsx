import { Box } from '@mui/material';
import type { ReactNode } from 'react';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { FavouritesPanel } from './FavouritesPanel.tsx';
import { ResultsPanel } from './ResultsPanel.tsx';

type Props = Pick<Dashboard, 'favourites' | 'latestResults' | 'stats'>;

const SIDE_BY_SIDE = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: 'repeat(2, minmax(0, 1fr))' },
};

/** What a reader's dashboard opens on. An admin's has only the favourites, once there are some. */
export function PersonalPanels({ favourites, latestResults, stats }: Props): ReactNode {
  const { may } = useCurrentUser();
  const starred = <FavouritesPanel favourites={favourites} stats={stats} />;
  if (may('seeOthersWork')) return favourites.length > 0 && starred;
  if (stats.instantReports.total === 0) return starred;
  return (
    <Box sx={SIDE_BY_SIDE}>
      {starred}
      <ResultsPanel runs={latestResults} />
    </Box>
  );
}
