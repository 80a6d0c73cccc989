import { Box, FormControlLabel, Stack, Switch, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { isNumeric } from '../../../contracts/rows.ts';
import { rowsIn, type SectionView } from '../../../contracts/views.ts';
import { formatCount } from '../../components/format.ts';
import { Warnings } from '../../components/States.tsx';
import { ChartFigure } from './ChartFigure.tsx';
import { FigureCards } from './FigureCards.tsx';
import { type HeaderAction, SectionTable } from './SectionTable.tsx';

/** Whether a format has changed any value that is on the screen. */
function hasFormatted({ table, figures }: SectionView): boolean {
  const lines = [...(table?.lines ?? []), ...(table?.total ? [table.total] : [])];
  const differs = (value: string | null, text?: string | null): boolean =>
    value !== null && value !== text;
  return (
    lines.some(({ values, cells }) => values.some((value, at) => differs(value, cells[at]))) ||
    (figures ?? []).some(({ value, text }) => differs(value, text))
  );
}

function noteOn({ table, figures, rowCount }: SectionView): string {
  if (figures && rowCount === 0) return 'The query gave no rows.';
  if (figures && rowCount > 1) return `These are the first of ${formatCount(rowCount, 'row')}.`;
  if (!table?.total) return table?.note ?? '';
  const isPartial = rowsIn(table) < table.rowCount;
  const reach = `The total is over all ${formatCount(table.rowCount, 'row')}, not only those shown.`;
  // A line of totals has no place for its label if every column has a total.
  const { cells, values } = table.total;
  const hasLabel = cells.some((cell, at) => cell !== null && values[at] === null);
  return [!hasLabel && 'The last line is the total.', isPartial && reach, table.note]
    .filter(Boolean)
    .join(' ');
}

export interface TableLook {
  label: string;
  showsNull: boolean;
  isExact: boolean;
}

interface Props {
  view: SectionView;
  /** Is drawn in each column's header, and on each figure's card. */
  headerAction?: HeaderAction;
  /** Stands below the table. */
  pagination?: ReactNode;
  /** Draws the table, in place of a `SectionTable` of the view's lines. */
  drawTable?: (look: TableLook) => ReactNode;
}

/** Draws one section. The server has done all summing and formatting. */
export function SectionBody({ view, headerAction, pagination, drawTable }: Props): ReactElement {
  const { title, figures, chart, table } = view;
  const [isExact, setExact] = useState(false);
  const note = noteOn(view);
  const look = {
    label: title ? `Rows of ${title}` : 'Result rows',
    showsNull: view.isPlain,
    isExact,
  };
  // A format may change a number further down.
  const hasUnseen =
    drawTable && table && rowsIn(table) < table.rowCount && table.columns.some(isNumeric);
  const exactSwitch = (isExact || hasUnseen || hasFormatted(view)) && (
    <FormControlLabel
      label="Exact values"
      control={<Switch size="small" checked={isExact} onChange={(_, on) => setExact(on)} />}
      slotProps={{ typography: { variant: 'caption' } }}
      sx={{ m: 0, gap: 0.5, color: 'text.secondary' }}
    />
  );
  return (
    <Stack spacing={1.5} useFlexGap>
      <Warnings texts={view.warnings} />
      {figures && (
        <FigureCards
          figures={figures}
          columns={view.columns}
          isExact={isExact}
          headerAction={headerAction}
        />
      )}
      {chart && <ChartFigure chart={chart} />}
      {drawTable?.(look)}
      {!drawTable && table && <SectionTable table={table} {...look} headerAction={headerAction} />}
      {(note || exactSwitch || pagination) && (
        <Box
          sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', columnGap: 2, my: -0.5 }}
        >
          {exactSwitch}
          <Typography variant="caption" sx={{ flex: '1 1 auto', color: 'text.secondary' }}>
            {note}
          </Typography>
          {pagination}
        </Box>
      )}
    </Stack>
  );
}
