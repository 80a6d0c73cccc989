import LinkOutlined from '@mui/icons-material/LinkOutlined';
import VisibilityOffOutlined from '@mui/icons-material/VisibilityOffOutlined';
import { Box, Chip, FormHelperText } from '@mui/material';
import type { ReactElement } from 'react';
import type { Section } from '../../../contracts/layout.ts';
import { isNumeric, type ResultColumn } from '../../../contracts/rows.ts';
import type { SectionView } from '../../../contracts/views.ts';
import { Choice } from '../../components/Choice.tsx';
import { Switcher } from '../../components/Switcher.tsx';
import { ChartPicker } from '../results/ChartPicker.tsx';
import type { KeyedSection } from '../sql/usePreview.ts';
import type { OpenColumn } from './ColumnMenu.tsx';
import { Labelled } from './Labelled.tsx';
import {
  amountOf,
  hiddenColumns,
  layoutOf,
  type SectionChange,
  withColumn,
  withNewPivot,
  withPivot,
  withSubtotals,
} from './layout-edits.ts';

export const SHOW_LABELS: Record<Section['show'], string> = {
  table: 'Table',
  figures: 'Figures',
  chart: 'Chart',
};

interface LayoutProps {
  section: KeyedSection;
  view: SectionView;
  onChange: (change: SectionChange) => void;
}

function namesOf(columns: ResultColumn[]): Record<string, string> {
  return Object.fromEntries(columns.map(({ name }) => [name, name]));
}

/** Brings a hidden column back. */
export function HiddenChips({ section, view, onChange }: LayoutProps): ReactElement[] {
  return hiddenColumns(section, view).map((name) => (
    <Chip
      key={name}
      label={name}
      aria-label={`Show ${name}`}
      title="Show this column again"
      variant="outlined"
      icon={<VisibilityOffOutlined />}
      onClick={() => onChange(withColumn(section, view, name, { hidden: false }))}
      sx={{ borderStyle: 'dashed', color: 'text.secondary' }}
    />
  ));
}

export const LINK_MARK = (
  <LinkOutlined titleAccess="Links to a report" sx={{ fontSize: 16, color: 'text.secondary' }} />
);

/** Reaches the columns that have no header in the preview, as in a chart, a pivot or the mail. */
function ColumnChips(props: LayoutProps & { openColumn: OpenColumn }): ReactElement {
  const { section, view, openColumn } = props;
  return (
    <Labelled label="Columns">
      <Box role="group" aria-label="Columns" sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
        {[...new Set(view.columns.map(({ name }) => name))].map((name) => (
          <Chip
            key={name}
            label={name}
            icon={layoutOf(section, view, name)?.link && LINK_MARK}
            aria-haspopup="dialog"
            onClick={({ currentTarget }) => openColumn(section.key, name, currentTarget)}
          />
        ))}
        <HiddenChips {...props} />
      </Box>
    </Labelled>
  );
}

function Grouping({ section, view, onChange }: LayoutProps): ReactElement {
  const { groupBy, pivot } = section;
  const { columns } = view;
  const acrossType = columns.find(({ name }) => name === pivot?.across)?.type;
  const isAcrossDates = acrossType === 'date' || acrossType === 'datetime';
  const others = columns.filter(({ name }) => name !== pivot?.across);
  return (
    <Box sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: 'repeat(2, minmax(0, 1fr))' }}>
      <Choice
        label="Subtotals By"
        blank="None"
        labels={namesOf(others.filter(({ name }) => name !== pivot?.value))}
        value={groupBy ?? undefined}
        onChange={(name) => onChange(name ? withSubtotals(section, view, name) : { groupBy: null })}
        helperText={groupBy !== null && !pivot && 'Sort the query by this column.'}
      />
      <Choice
        label="Across the Top"
        blank="None"
        labels={namesOf(columns.filter(({ name }) => amountOf(section, view, name)))}
        value={pivot?.across}
        helperText={isAcrossDates && 'For months, give this column a format without the day.'}
        onChange={(name) => onChange(name ? withNewPivot(section, view, name) : { pivot: null })}
      />
      {pivot && (
        <Choice
          label="Sum Of"
          blank="None"
          labels={namesOf(others.filter(isNumeric))}
          value={pivot.value}
          onChange={(name) =>
            onChange(name ? withPivot(section, view, pivot.across, name) : { pivot: null })
          }
          helperText="The other columns make the rows. Hide one to sum over it."
          sx={{ gridColumn: '1 / -1' }}
        />
      )}
    </Box>
  );
}

type Props = Omit<LayoutProps, 'view'> & { view?: SectionView; openColumn: OpenColumn };

/** How a section is shown. The choices are the columns that its query last gave. */
export function LayoutInputs({ section, view, onChange, openColumn }: Props): ReactElement {
  const { show, chart } = section;
  return (
    <>
      <Labelled label="Show As">
        <Switcher
          label="Show as"
          labels={SHOW_LABELS}
          value={show}
          onChange={(chosen) => onChange({ show: chosen })}
        />
        {show === 'figures' && (
          <FormHelperText>Each column of the first row is a headline figure.</FormHelperText>
        )}
        {!view && <FormHelperText>Run the query to lay out its columns.</FormHelperText>}
      </Labelled>
      {view && <ColumnChips {...{ section, view, onChange, openColumn }} />}
      {view && show === 'table' && <Grouping {...{ section, view, onChange }} />}
      {view?.columns.some(isNumeric) && show !== 'figures' && (
        <Labelled label="Chart">
          <ChartPicker
            view={view}
            chart={chart}
            isRequired={show === 'chart'}
            onChange={(chosen) => onChange({ chart: chosen })}
          />
        </Labelled>
      )}
    </>
  );
}
