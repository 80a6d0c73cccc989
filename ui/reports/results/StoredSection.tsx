import Search from '@mui/icons-material/Search';
import Tune from '@mui/icons-material/Tune';
import { Button, Link, Stack, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { IconAction } from '../../components/buttons.tsx';
import { Loaded } from '../../components/States.tsx';
import { isNarrowing } from '../grid/conditions.ts';
import { useFirstPage } from '../grid/pages.ts';
import { useGridQuery } from '../grid/useGridQuery.ts';
import { chartFor, isSameChart } from './chart-choice.ts';
import { ChartPicker } from './ChartPicker.tsx';
import { DashboardItem } from './Dashboard.tsx';
import { GridSection } from './GridSection.tsx';
import { type RunChart, type SectionOfRun, useRunChart } from './useRunChart.ts';

/** In a dashboard, a table of no more rows has its search and filters folded away. */
const SMALL_TABLE_ROWS = 25;

/** Keeps a chart that was saved later from passing for a part of the run. */
function LaterChartNote({ chart, later, pick }: RunChart): ReactNode {
  if (!later) return null;
  return (
    <Typography role="note" variant="caption" sx={{ color: 'text.secondary' }}>
      {isSameChart(chart, later) ? (
        'This chart was saved with the report after this run. Only later runs have it in their PDF and mail.'
      ) : (
        <>
          The report was given another chart after this run.{' '}
          <Link component="button" variant="caption" underline="always" onClick={() => pick(later)}>
            Show that chart
          </Link>
        </>
      )}
    </Typography>
  );
}

/** One section of a finished run. `path` is the section's, below /api. */
export function StoredSection({ path, ...section }: SectionOfRun & { path: string }): ReactElement {
  const { run, index } = section;
  const first = useFirstPage({ path, query: {} });
  const view = first.data;
  const choice = useRunChart(section, view);
  const { chart, pick, save } = choice;
  const isAlone = run.sections.length === 1;
  const title = isAlone ? view?.title || 'Results' : (run.sections[index]?.title ?? '');
  // In a dashboard the pickers are folded away.
  const [isPicking, setPicking] = useState(isAlone);
  const canChart = view && view.rowCount > 0 && !view.figures && chartFor(view, null) !== null;
  const address = useGridQuery(index);
  const rowCount = view?.table?.rowCount ?? 0;
  const isSmall = !isAlone && rowCount <= SMALL_TABLE_ROWS;
  const isFiltered = isNarrowing(address.query.filter);
  const [isSearching, setSearching] = useState(false);
  // Clearing a search must not fold its box away.
  if (isFiltered && !isSearching) setSearching(true);

  const actions = (
    <>
      {save && (
        <Button size="small" variant="outlined" loading={save.isPending} onClick={() => save.run()}>
          Save Chart
        </Button>
      )}
      {isSmall && rowCount > 0 && !isFiltered && (
        <IconAction
          label={isSearching ? 'Hide search and filters' : 'Search and filter'}
          onClick={() => setSearching(!isSearching)}
        >
          <Search />
        </IconAction>
      )}
      {canChart && !isAlone && (
        <IconAction
          label={isPicking ? 'Hide chart options' : 'Chart options'}
          onClick={() => setPicking(!isPicking)}
        >
          <Tune />
        </IconAction>
      )}
    </>
  );
  return (
    <DashboardItem title={title} view={view} actions={actions}>
      <Loaded query={first}>
        {(loaded) => (
          <Stack spacing={1.5} useFlexGap>
            {canChart && isPicking && (
              <ChartPicker view={loaded} chart={chart} isRequired={!loaded.table} onChange={pick} />
            )}
            <LaterChartNote {...choice} />
            <GridSection
              {...{ path, run, index, address, choice }}
              whole={loaded}
              showsControls={rowCount > 0 && (isSearching || !isSmall)}
            />
          </Stack>
        )}
      </Loaded>
    </DashboardItem>
  );
}
