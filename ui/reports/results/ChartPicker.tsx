import { Box, Button, Chip, TextField, useMediaQuery } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { type Chart, chart as chartSchema } from '../../../contracts/layout.ts';
import { isNumeric, type ResultColumn } from '../../../contracts/rows.ts';
import { CHART_TYPES } from '../../components/labels.ts';
import { Switcher } from '../../components/Switcher.tsx';
import { type Chartable, chartFor } from './chart-choice.ts';

function namesOf(columns: ResultColumn[]): string[] {
  return [...new Set(columns.map(({ name }) => name))];
}

interface SelectProps {
  label: string;
  value: string;
  options: [value: string, text: string][];
  autoFocus?: boolean;
  onChange: (value: string) => void;
}

function ColumnSelect({ label, options, onChange, ...field }: SelectProps): ReactElement {
  return (
    <TextField
      select
      {...field}
      onChange={({ target }) => onChange(target.value)}
      slotProps={{ select: { native: true }, htmlInput: { 'aria-label': label } }}
      sx={{ '& select': { py: 0.75 } }}
    >
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </TextField>
  );
}

interface AxesProps {
  columns: ResultColumn[];
  chart: Chart;
  onChange: (chart: Chart) => void;
}

function Axes({ columns, chart, onChange }: AxesProps): ReactElement {
  const [isUnfolded, setUnfolded] = useState(false);
  const isPie = chart.type === 'pie';
  // A pie, and a chart that is split into series, draw only their first value.
  const isSingle = isPie || chart.series !== undefined;
  const drawn = isSingle ? chart.y.slice(0, 1) : chart.y;
  const named = (word: string): [string, string][] =>
    namesOf(columns).map((name) => [name, `${word} ${name}`]);

  function toggle(name: string): void {
    const toggled = drawn.includes(name) ? drawn.filter((each) => each !== name) : [...drawn, name];
    const y = isSingle ? [name] : toggled;
    if (chartSchema.shape.y.safeParse(y).success) onChange({ ...chart, y });
  }
  function split(series: string): void {
    setUnfolded(true);
    onChange({ type: chart.type, x: chart.x, y: chart.y, ...(series && { series }) });
  }
  const seriesChoice =
    isUnfolded || chart.series !== undefined ? (
      <ColumnSelect
        label="Series"
        value={chart.series ?? ''}
        options={[['', 'not split'], ...named('split by')]}
        autoFocus={isUnfolded}
        onChange={split}
      />
    ) : (
      <Button size="small" onClick={() => setUnfolded(true)}>
        Split by…
      </Button>
    );
  return (
    <>
      <Box role="group" aria-label="Values" sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
        {namesOf(columns.filter(isNumeric)).map((name) => (
          <Chip
            key={name}
            label={name}
            aria-pressed={drawn.includes(name)}
            color={drawn.includes(name) ? 'primary' : 'default'}
            variant={drawn.includes(name) ? 'filled' : 'outlined'}
            onClick={() => toggle(name)}
          />
        ))}
      </Box>
      <ColumnSelect
        label={isPie ? 'Slices' : 'Horizontal axis'}
        value={chart.x}
        options={named('by')}
        onChange={(x) => onChange({ ...chart, x })}
      />
      {!isPie && (columns.length > 2 || chart.series !== undefined) && seriesChoice}
    </>
  );
}

interface Props {
  view: Chartable;
  chart: Chart | null;
  /** Leaves out "No chart", for a section that is only a chart. */
  isRequired?: boolean;
  onChange: (chart: Chart | null) => void;
}

/** Shows nothing for a result without numbers. */
export function ChartPicker({ view, chart, isRequired, onChange }: Props): ReactNode {
  const isPhone = useMediaQuery((theme) => theme.breakpoints.down('sm'));
  const base = chartFor(view, chart);
  if (!base) return null;
  const all = { none: 'No chart', ...CHART_TYPES };
  const shown = isRequired || chart ? base : null;
  type Choice = keyof typeof all;
  const labels = (isRequired ? CHART_TYPES : all) as typeof all;
  const choice = {
    label: 'Chart',
    value: shown?.type ?? 'none',
    onChange: (type: string) =>
      onChange(type === 'none' ? null : { ...base, type: type as Chart['type'] }),
  } as const;
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1.5 }}>
      <Box
        sx={{
          mr: 'auto',
          maxWidth: '100%',
          '& button': { whiteSpace: 'nowrap' },
          '& > *': { flexWrap: 'wrap' },
        }}
      >
        {isPhone ? (
          <ColumnSelect {...choice} options={Object.entries(labels)} />
        ) : (
          <Switcher<Choice> {...choice} labels={labels} />
        )}
      </Box>
      {shown && <Axes columns={view.columns} chart={shown} onChange={onChange} />}
    </Box>
  );
}
