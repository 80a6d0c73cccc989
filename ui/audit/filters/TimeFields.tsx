import Button from '@mui/material/Button';
import TextField from '@mui/material/TextField';
import { type ReactElement, useState } from 'react';
import { dateIn, instantAt, isDate, timeIn } from '../time.ts';
import { useZone } from '../zone.ts';
import { useFilters } from './useFilters.ts';

interface Props {
  label: string;
  type: 'date' | 'time';
  value: string;
  error?: string;
  onChange: (value: string) => void;
}

/** Keeps what is half typed to itself: a year passes through 0002 on its way to 2025. */
function TimeField({ label, type, value, error, onChange }: Props): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <TextField
      type={type}
      label={label}
      value={draft ?? value}
      error={error !== undefined}
      helperText={error}
      onChange={({ target }) => {
        const typed = target.value;
        setDraft(typed);
        if (type === 'time' || typed === '' || (isDate(typed) && typed >= '1970')) onChange(typed);
      }}
      onBlur={() => setDraft(null)}
      slotProps={{ htmlInput: type === 'time' ? { step: 1 } : { max: '9999-12-31' } }}
      sx={{ flex: '1 1 140px', maxWidth: { sm: 170 } }}
    />
  );
}

export function PeriodFields(): ReactElement {
  const { bind, period } = useFilters();
  const backwards = period.from && period.to && period.from > period.to;
  return (
    <>
      <TimeField type="date" label="From" {...bind('from')} />
      <TimeField
        type="date"
        label="To"
        error={backwards ? 'Is before From' : undefined}
        {...bind('to')}
      />
    </>
  );
}

/** A date alone means the end of that day. */
export function MomentFields(): ReactElement {
  const zone = useZone();
  const { at, set } = useFilters();
  const date = dateIn(at ?? new Date().toISOString(), zone);
  return (
    <>
      <TimeField type="date" label="Date" value={date} onChange={(day) => set({ at: day })} />
      <TimeField
        type="time"
        label="Time"
        value={at ? timeIn(at, zone) : ''}
        onChange={(time) => set({ at: time ? instantAt(date, time, zone) : date })}
      />
      <Button
        variant="outlined"
        disabled={!at}
        onClick={() => set({ at: '' })}
        sx={{ mt: 'auto', height: 37 }}
      >
        Now
      </Button>
    </>
  );
}
