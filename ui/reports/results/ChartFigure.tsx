import { Box, Button, Typography } from '@mui/material';
import { type ReactElement, Suspense, useState } from 'react';
import type { ChartView, TableView } from '../../../contracts/views.ts';
import { CHART_TYPES } from '../../components/labels.ts';
import { onDemand } from '../../components/onDemand.tsx';
import { LoadingState } from '../../components/States.tsx';
import { SectionTable } from './SectionTable.tsx';

const ChartDrawing = onDemand(() => import('./ChartDrawing.tsx'));

const USUAL_HEIGHT = 280;

function nameOf({ type, series, xLabel }: ChartView): string {
  return `${CHART_TYPES[type]} chart of ${series.map(({ name }) => name).join(', ')} by ${xLabel}`;
}

function numbersOf({ xLabel, labels, series }: ChartView): TableView {
  return {
    columns: [
      { name: xLabel, key: xLabel, label: xLabel, type: 'text' },
      ...series.map(({ name }) => ({ name, key: name, label: name, type: 'decimal' as const })),
    ],
    lines: labels.map((label, at) => ({
      kind: 'row',
      cells: [label, ...series.map(({ texts }) => texts[at] ?? null)],
      values: [],
      red: [],
    })),
    total: null,
    rowCount: labels.length,
    note: null,
  };
}

/** A chart, with its numbers a click away. The chart library is fetched only now. */
export function ChartFigure({ chart }: { chart: ChartView }): ReactElement {
  const [showsNumbers, setShowsNumbers] = useState(false);
  const name = nameOf(chart);
  return (
    <Box component="figure" aria-label={name} sx={{ m: 0, display: 'grid', gap: 0.5 }}>
      <Suspense fallback={<LoadingState height={USUAL_HEIGHT} />}>
        <ChartDrawing chart={chart} />
      </Suspense>
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 2 }}>
        <Typography variant="caption" sx={{ flex: 1, color: 'text.secondary' }}>
          {chart.note}
        </Typography>
        <Button
          size="small"
          aria-expanded={showsNumbers}
          onClick={() => setShowsNumbers(!showsNumbers)}
        >
          {showsNumbers ? 'Hide numbers' : 'Show numbers'}
        </Button>
      </Box>
      {showsNumbers && <SectionTable table={numbersOf(chart)} label={`Numbers of the ${name}`} />}
    </Box>
  );
}
