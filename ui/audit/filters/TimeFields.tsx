import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { DateTimeField, HALF_TYPED } from '../../components/DateTimeField.tsx';
import { dateIn, instantAt, timeIn } from '../time.ts';
import { useZone } from '../zone.ts';
import { useFilters } from './useFilters.ts';

interface Props {
  label: string;
  type: 'date' | 'time';
  value: string;
  error?: string;
  onChange: (value: string) => void;
}

/** What is half typed leaves the filter as it was, and is an error once the input is left. */
function TimeField({ label, type, value, error, onChange }: Props): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);
  /** The filter's value when a half-typed draft was left. Another value replaces the draft. */
  const [leftAt, setLeftAt] = useState<string | null>(null);
  const [resets, setResets] = useState(0);
  if (leftAt !== null && leftAt !== value) {
    setDraft(null);
    setLeftAt(null);
    setResets(resets + 1);
  }

  const problem = leftAt === null ? error : HALF_TYPED[type];
  return (
    <DateTimeField
      // An empty value does not clear what is half typed, so the input is made anew.
      key={resets}
      type={type}
      label={label}
      withSeconds={type === 'time'}
      value={draft ?? value}
      error={problem !== undefined}
      helperText={problem}
      onChange={(text, isHalfTyped) => {
        setDraft(text);
        if (isHalfTyped) return;
        setLeftAt(null);
        onChange(text);
      }}
      onLeave={(isHalfTyped) => (isHalfTyped ? setLeftAt(value) : setDraft(null))}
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
        sx={{ mt: { xs: 'auto', md: 3 }, height: 37 }}
      >
        Now
      </Button>
    </>
  );
}
