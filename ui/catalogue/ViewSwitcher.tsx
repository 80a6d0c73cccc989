import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import StarBorderRounded from '@mui/icons-material/StarBorderRounded';
import { Button, Card } from '@mui/material';
import type { ReactElement } from 'react';
import { useListContext } from 'react-admin';
import { EmptyState } from '../components/States.tsx';
import { Switcher } from '../components/Switcher.tsx';
import { UNCHOSEN } from './SortMenu.tsx';
import { inView, type View, viewOf } from './views.ts';

const LABELS = { all: 'All', favourites: 'Favourites' };

const EMPTY = {
  favourites: {
    icon: <StarBorderRounded />,
    title: 'No favourites here yet',
    description: 'Click the star beside a name to keep it here and on your dashboard.',
  },
  recent: {
    icon: <HistoryOutlined />,
    title: 'Nothing run yet',
    description: 'The reports that you run appear here, the latest first.',
  },
};

export function ViewSwitcher({ hasRuns = false }: { hasRuns?: boolean }): ReactElement {
  const { filterValues, setFilters, setSort } = useListContext();
  const labels = hasRuns ? { ...LABELS, recent: 'Recently run' } : LABELS;

  function choose(view: View): void {
    setFilters(inView(filterValues, view));
    if (view === 'recent') setSort(UNCHOSEN);
  }
  return (
    <Switcher<View>
      label="View"
      labels={labels as Record<View, string>}
      value={viewOf(filterValues)}
      onChange={choose}
    />
  );
}

/** Why Favourites or Recently run is empty, or that the search was of it alone. Elsewhere, `otherwise`. */
export function EmptyView({ otherwise }: { otherwise: ReactElement }): ReactElement {
  const { filterValues, setFilters } = useListContext();
  const view = viewOf(filterValues);
  if (view === 'all') return otherwise;
  const noMatch = {
    icon: EMPTY[view].icon,
    title: `No match among ${view === 'recent' ? 'the recently run' : 'your favourites'}`,
    description: (
      <Button size="small" onClick={() => setFilters(inView(filterValues, 'all'))}>
        Look in All
      </Button>
    ),
  };
  const isNarrowed = Object.keys(filterValues).length > 1;
  return (
    <Card>
      <EmptyState {...(isNarrowed ? noMatch : EMPTY[view])} />
    </Card>
  );
}
