import Box from '@mui/material/Box';
import Chip from '@mui/material/Chip';
import type { ReactElement } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import type { Period } from '../../../contracts/schedule.ts';
import { DateTimeInput, InputRow } from '../../components/Inputs.tsx';
import { rangePresets } from './presets.ts';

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
