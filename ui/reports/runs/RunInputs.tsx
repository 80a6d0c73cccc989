import { Box, Chip } from '@mui/material';
import type { ReactElement } from 'react';
import { SelectInput, TextInput } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import { resolvedValueOf, valueText } from '../../../contracts/parameter-values.ts';
import type { GivenValue, Parameter } from '../../../contracts/parameters.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { DateTimeInput, InputRow, useField } from '../../components/Inputs.tsx';
import { ListField } from './ListField.tsx';
import { rangePresets } from './presets.ts';

const SHOW_EMPTY = { select: { displayEmpty: true } };

interface Props {
  parameter: Parameter;
  /** False where empty text is a value of its own. */
  blankIsDefault: boolean;
}

function ListInput({ parameter, blank }: { parameter: Parameter; blank?: string }): ReactElement {
  const { ref, ...field } = useField<GivenValue | null>(`parameters.${parameter.name}`);
  return <ListField {...field} {...{ parameter, blank }} label={parameter.label} inputRef={ref} />;
}

/** Asks for one parameter's value. A number is typed as text, so that it keeps every digit. */
export function ValueInput({ parameter, blankIsDefault }: Props): ReactElement {
  const { name, label, type, choices = [], default: preset } = parameter;
  const blank =
    blankIsDefault && preset !== undefined
      ? `Default: ${valueText(resolvedValueOf(parameter, preset), 60)}`
      : undefined;
  if (parameter.multiple) return <ListInput parameter={parameter} blank={blank} />;
  const field = { source: `parameters.${name}`, label };
  if (type === 'choice') {
    const options = choices.map(String).map((id) => ({ id, name: id }));
    return (
      <SelectInput
        {...field}
        choices={options}
        emptyText={blank ?? 'Choose…'}
        translateChoice={false}
        slotProps={SHOW_EMPTY}
      />
    );
  }
  if (type === 'date') return <DateTimeInput {...field} type="date" helperText={blank} />;
  return <TextInput {...field} placeholder={blank} />;
}

export function DateInputs(): ReactElement {
  return (
    <>
      <DateTimeInput source="startDate" label="Start Date" type="date" />
      <DateTimeInput source="endDate" label="End Date" type="date" />
    </>
  );
}

/** The two dates of a run, with the usual periods one click away. */
export function RangeInputs({ timeZone }: { timeZone: string }): ReactElement {
  const { setValue, clearErrors } = useFormContext<Period>();
  const chosen = useWatch<Period>();

  function choose({ startDate, endDate }: Period): void {
    setValue('startDate', startDate);
    setValue('endDate', endDate);
    clearErrors(['startDate', 'endDate']);
  }

  return (
    <>
      <InputRow>
        <DateInputs />
      </InputRow>
      <Box role="group" aria-label="Periods" sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
        {rangePresets(timeZone).map((preset) => {
          const isChosen =
            preset.startDate === chosen.startDate && preset.endDate === chosen.endDate;
          return (
            <Chip
              key={preset.label}
              label={preset.label}
              aria-pressed={isChosen}
              color={isChosen ? 'primary' : 'default'}
              variant={isChosen ? 'filled' : 'outlined'}
              onClick={() => choose(preset)}
              sx={{ fontSize: 12 }}
            />
          );
        })}
      </Box>
    </>
  );
}
