import { Box, Typography } from '@mui/material';
import { keepPreviousData } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { GridFilter, GridSort } from '../../../contracts/grid.ts';
import type { ChartView, SectionView } from '../../../contracts/views.ts';
import { useApi } from '../../api/hooks.ts';
import { withQuery } from '../../api/request.ts';
import { formatCount, formatNumber } from '../../components/format.ts';
import { LoadingState, Problem } from '../../components/States.tsx';
import { isNarrowing } from '../grid/conditions.ts';
import { useLinkPeriod } from '../grid/drill-through.ts';
import { type FilterOpening, FilterPopover } from '../grid/FilterPopover.tsx';
import { Grid } from '../grid/Grid.tsx';
import { GridToolbar } from '../grid/GridToolbar.tsx';
import type { GridAddress } from '../grid/useGridQuery.ts';
import { useGridView } from '../grid/useGridView.ts';
import { ViewDownload } from '../grid/ViewDownload.tsx';
import { type FinishedRun, isSameChart } from './chart-choice.ts';
import { SectionBody, type TableLook } from './SectionBody.tsx';
import type { RunChart } from './useRunChart.ts';

const NO_SUMS =
  'No column holds amounts. Ids, years, prices, ratios and extremes are not added up.';

interface Props {
  path: string;
  run: FinishedRun;
  index: number;
  /** With no sort and no filter. */
  whole: SectionView;
  address: GridAddress;
  choice: RunChart;
  showsControls: boolean;
}

function rowCountOf({ table, rowCount }: SectionView): number {
  return table?.rowCount ?? rowCount;
}

function countText(whole: SectionView, current: SectionView, isFiltered: boolean): string {
  const all = formatCount(rowCountOf(whole), 'row');
  if (!isFiltered) return all;
  return current.table ? `${formatNumber(current.table.rowCount)} of ${all}` : 'Filtered';
}

/** A stored section's chart and table, as the address sorts and filters them. */
export function GridSection(props: Props): ReactElement {
  const { path, run, index, whole, address, choice } = props;
  const { setQuery } = address;
  const { query, note, current, last, problem } = useGridView(path, whole, address);
  const period = useLinkPeriod(run);
  const [opening, setOpening] = useState<FilterOpening | null>(null);
  const isFiltered = isNarrowing(query.filter);
  const shown = current ?? last.view;

  const isOwnChart = isSameChart(choice.chart, choice.own);
  const needsSums = choice.chart !== null && !isOwnChart && !problem && rowCountOf(shown) > 0;
  const chartQuery = { chart: choice.chart, filter: isFiltered ? query.filter : undefined };
  const summed = useApi<ChartView>(withQuery(`${path}/chart`, chartQuery), {
    staleTime: Infinity,
    placeholderData: keepPreviousData,
    enabled: needsSums,
  });
  const otherChart = needsSums ? (summed.data ?? null) : null;
  const isRefiltering = JSON.stringify(query.filter) !== JSON.stringify(last.query.filter);
  const isChartOld = isOwnChart ? !current && isRefiltering : summed.isPlaceholderData;

  const setFilter = (filter: GridFilter | undefined): void => setQuery({ ...query, filter });
  const onSort = (sort: GridSort | undefined): void => setQuery({ ...query, sort });
  const onFilter = (key: string, anchor: HTMLElement): void => setOpening({ key, anchor });

  const outline = shown.table ?? whole.table;
  const [firstColumn, ...otherColumns] = outline?.columns ?? [];
  const waiting = problem ? '' : 'Loading…';
  const controls = (
    <>
      {(props.showsControls || isFiltered) && (
        <GridToolbar
          columns={outline?.columns ?? []}
          locale={whole.locale}
          query={query}
          count={current ? countText(whole, current, isFiltered) : waiting}
          offersSums={whole.table?.total === null && whole.measures.length > 0}
          download={
            (query.sort || isFiltered) && (
              <ViewDownload
                run={run}
                section={index}
                query={query}
                rowCount={current && rowCountOf(current)}
              />
            )
          }
          onChange={setFilter}
          onOpenFilter={firstColumn && setOpening}
        />
      )}
      {note && (
        <Typography
          role="note"
          variant="body2"
          sx={{ color: 'text.secondary', overflowWrap: 'anywhere' }}
        >
          {note}
        </Typography>
      )}
      {problem && (
        <Problem
          remedy={problem.remedy}
          onRemedy={problem.onRemedy}
          sx={{ overflowWrap: 'anywhere' }}
        >
          {problem.message}
        </Problem>
      )}
    </>
  );
  const drawTable = (look: TableLook): ReactElement => (
    <>
      {controls}
      {outline && !problem && (
        <Grid
          source={{ path, query }}
          table={current?.table ?? null}
          isTall={run.sections.length === 1}
          {...{ ...look, outline, period, onSort, onFilter }}
        />
      )}
    </>
  );

  // The page has the run's warnings at its top, and among them those of the layout.
  const isUntold = (warning: string): boolean =>
    !run.warnings.some((told) => told.endsWith(warning));
  const table = current?.table ?? null;
  const lacksSums = table && query.filter && !isFiltered && !table.total && table.rowCount > 0;
  const view = {
    ...shown,
    table: lacksSums ? { ...table, note: table.note ?? NO_SUMS } : table,
    figures: current?.figures ?? null,
    chart: problem ? null : isOwnChart ? shown.chart : otherChart,
    warnings: shown.warnings.filter(isUntold),
  };
  return (
    <>
      {needsSums && summed.error && !summed.data && (
        <Problem remedy="Retry" onRemedy={summed.refetch}>
          {summed.error.message}
        </Problem>
      )}
      {needsSums && summed.isPending && <LoadingState height={280} />}
      {/* A chart that is about to be replaced keeps only its space. */}
      <Box sx={{ '& figure': { visibility: isChartOld ? 'hidden' : 'visible' } }}>
        <SectionBody view={view} drawTable={drawTable} />
      </Box>
      {opening && firstColumn && (
        <FilterPopover
          opening={opening}
          columns={[firstColumn, ...otherColumns]}
          locale={whole.locale}
          filter={query.filter}
          onChange={setFilter}
          onClose={() => setOpening(null)}
        />
      )}
    </>
  );
}
