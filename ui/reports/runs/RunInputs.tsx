import { Box, Chip } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { SelectInput, TextInput } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import { ALL, resolvedValueOf, valueText } from '../../../contracts/parameter-values.ts';
import type { GivenValue, Parameter } from '../../../contracts/parameters.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { Choice } from '../../components/Choice.tsx';
import { DateTimeInput, InputRow, useField } from '../../components/Inputs.tsx';
import { ChoiceInput, type ReportChoices } from './ChoiceInput.tsx';
import { ListField } from './ListField.tsx';
import {
  allowedPeriods,
  type Calendar,
  datesOf,
  PERIOD_LABELS,
  type PeriodName,
} from './presets.ts';

const SHOW_EMPTY = { select: { displayEmpty: true } };
const TWO_COLUMNS = { sm: 'repeat(2, minmax(0, 1fr))' };

interface Props {
  parameter: Parameter;
  /** False where empty text is a value of its own. */
  blankIsDefault: boolean;
  /** Without it, the value of a parameter whose choices come from a query is typed. */
  choices?: ReportChoices;
}

/** What a blank input stands for. */
function blankOf({ parameter, blankIsDefault }: Props): string | undefined {
  if (parameter.optional) return ALL;
  if (!blankIsDefault || parameter.default === undefined) return undefined;
  return `Default: ${valueText(resolvedValueOf(parameter, parameter.default), 60)}`;
}

interface InputProps {
  parameter: Parameter;
  blank: string | undefined;
}

function ListInput({ parameter, blank }: InputProps): ReactElement {
  const { ref, ...field } = useField<GivenValue | null>(`parameters.${parameter.name}`);
  return <ListField {...field} {...{ parameter, blank }} label={parameter.label} inputRef={ref} />;
}

function FixedChoiceInput({ parameter, blank }: InputProps): ReactElement {
  const source = `parameters.${parameter.name}`;
  // A link may bring a value that is no choice. It must not look like a blank.
  const value: GivenValue | null | undefined = useWatch({ name: source });
  const offered = new Set([...(parameter.choices ?? []), value || []].flat().map(String));
  return (
    <SelectInput
      source={source}
      label={parameter.label}
      choices={[...offered].map((id) => ({ id, name: id }))}
      emptyText={blank ?? 'Choose…'}
      translateChoice={false}
      slotProps={SHOW_EMPTY}
    />
  );
}

/** Asks for one parameter's value. A number is typed as text, so that it keeps every digit. */
export function ValueInput(props: Props): ReactElement {
  const { parameter, choices } = props;
  const blank = blankOf(props);
  if (parameter.choicesQuery !== undefined) {
    if (choices) return <ChoiceInput {...{ parameter, choices, blank }} />;
    const typed: Parameter = { ...parameter, type: 'text', choicesQuery: undefined };
    return <ValueInput {...props} parameter={typed} />;
  }
  if (parameter.multiple) return <ListInput parameter={parameter} blank={blank} />;
  if (parameter.type === 'choice') return <FixedChoiceInput parameter={parameter} blank={blank} />;
  const field = { source: `parameters.${parameter.name}`, label: parameter.label };
  if (parameter.type === 'date') {
    const helperText = parameter.optional ? `Blank is ${ALL}` : blank;
    return <DateTimeInput {...field} type="date" helperText={helperText} />;
  }
  return <TextInput {...field} placeholder={blank} />;
}

/** An input for each parameter that the server does not fill. */
export function ValueInputs({ choices }: { choices: ReportChoices }): ReactElement[] {
  return choices.parameters
    .filter(({ from }) => from === undefined)
    .map((each) => (
      <ValueInput
        key={each.name}
        parameter={each}
        choices={choices}
        blankIsDefault={each.type !== 'text' && !each.multiple}
      />
    ));
}

/** The same in a dialog's two columns. */
export function ValueGrid({ choices }: { choices: ReportChoices }): ReactNode {
  if (choices.parameters.every(({ from }) => from !== undefined)) return null;
  return (
    <Box sx={{ display: 'grid', gap: 2, alignItems: 'start', gridTemplateColumns: TWO_COLUMNS }}>
      <ValueInputs choices={choices} />
    </Box>
  );
}

export function DateInputs({ onTyped }: { onTyped?: () => void }): ReactElement {
  return (
    <>
      <DateTimeInput source="startDate" label="Start Date" type="date" onTyped={onTyped} />
      <DateTimeInput source="endDate" label="End Date" type="date" onTyped={onTyped} />
    </>
  );
}

type Dated = Period & { period?: PeriodName | null };

/** The form's `period` names the preset that its dates came from, until one of them is typed. */
function usePeriod(zone: string): [PeriodName | null, (period: PeriodName | null) => void] {
  const { setValue, clearErrors } = useFormContext<Dated>();
  const chosen = useWatch<Dated, 'period'>({ name: 'period' });

  function choose(period: PeriodName | null): void {
    setValue('period', period);
    if (!period) return;
    const { startDate, endDate } = datesOf(period, zone);
    setValue('startDate', startDate);
    setValue('endDate', endDate);
    clearErrors(['startDate', 'endDate']);
  }

  return [chosen ?? null, choose];
}

/** The two dates of a run, with the usual periods one click away. */
export function RangeInputs({ report }: { report: Calendar }): ReactElement {
  const [chosen, choose] = usePeriod(report.timeZone);
  return (
    <>
      <InputRow>
        <DateInputs onTyped={() => choose(null)} />
      </InputRow>
      <Box role="group" aria-label="Periods" sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
        {allowedPeriods(report).map((name) => (
          <Chip
            key={name}
            label={PERIOD_LABELS[name]}
            aria-pressed={name === chosen}
            color={name === chosen ? 'primary' : 'default'}
            variant={name === chosen ? 'filled' : 'outlined'}
            onClick={() => choose(name)}
            sx={{ fontSize: 12 }}
          />
        ))}
      </Box>
    </>
  );
}

/** The same as three inputs, for a row of controls. */
export function PeriodInputs({ report }: { report: Calendar }): ReactElement {
  const [chosen, choose] = usePeriod(report.timeZone);
  const offered = new Set([...allowedPeriods(report), ...(chosen ? [chosen] : [])]);
  const labels = Object.fromEntries([...offered].map((name) => [name, PERIOD_LABELS[name]]));
  return (
    <>
      <Choice<PeriodName>
        label="Period"
        blank="Custom dates"
        labels={labels as typeof PERIOD_LABELS}
        value={chosen ?? undefined}
        onChange={(name) => choose(name ?? null)}
      />
      <DateInputs onTyped={() => choose(null)} />
    </>
  );
}
