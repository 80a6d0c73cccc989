import { Autocomplete, Button, Card, TextField } from '@mui/material';
import { Fragment, type ReactElement, useMemo, useState } from 'react';
import { useGetList } from 'react-admin';
import type { AuditSubject } from '../../../contracts/audit.ts';
import { DateTimeField, HALF_TYPED } from '../../components/DateTimeField.tsx';
import { TwoLines } from '../../components/Rows.tsx';
import {
  BY_NAME,
  keyOf,
  SUBJECT_LABELS,
  subjectOf,
  type SubjectType,
  useSubject,
} from '../subjects.ts';
import { dateIn, instantAt, timeIn } from '../time.ts';
import { type PickerName, typesFor } from './subject-types.ts';
import { useFilters, useViewName } from './useFilters.ts';

const BESIDE_INPUTS = { mt: { xs: 'auto', md: 3 }, height: 37 };

function placeholderFor(types: SubjectType[]): string {
  if (types.includes('user')) return types.includes('group') ? 'Any user or group' : 'Anyone';
  return types.includes('folder') ? 'Any report, upload or folder' : 'Any report or upload';
}

function noteOn({ type, id, deleted }: AuditSubject): string {
  return (type === 'user' ? id : SUBJECT_LABELS[type]) + (deleted ? ' · deleted' : '');
}

/** Searches on the server, since there may be thousands. Deleted subjects are offered too. */
function SubjectPicker({ label, name }: { label: string; name: PickerName }): ReactElement {
  const { get, set } = useFilters();
  const value = get(name);
  const types = typesFor(name, useViewName());
  const placeholder = placeholderFor(types);
  const [open, setOpen] = useState(false);
  const [q, setQ] = useState('');
  const found = useGetList<AuditSubject>(
    'audit/subjects',
    { filter: { type: types, q }, sort: BY_NAME },
    { enabled: open },
  );
  const known = useSubject(subjectOf(value));
  const chosen = useMemo(() => {
    const ref = subjectOf(value);
    return known ?? (ref && { ...ref, name: known === null ? ref.id : '…', deleted: false });
  }, [known, value]);

  return (
    <Autocomplete
      autoHighlight
      size="small"
      open={open}
      onOpen={() => setOpen(true)}
      onClose={() => setOpen(false)}
      value={chosen}
      onChange={(_, subject) => set({ [name]: keyOf(subject) })}
      onInputChange={(_, typed, cause) => setQ(cause === 'input' ? typed : '')}
      options={found.data ?? []}
      loading={found.isFetching}
      noOptionsText={found.error?.message ?? 'Nothing matches'}
      filterOptions={(options) => options}
      getOptionKey={keyOf}
      getOptionLabel={(subject) => subject.name}
      isOptionEqualToValue={(one, other) => keyOf(one) === keyOf(other)}
      renderOption={({ key, ...item }, subject) => (
        <li key={key} {...item}>
          <TwoLines main={subject.name} note={noteOn(subject)} />
        </li>
      )}
      renderInput={(input) => <TextField {...input} label={label} placeholder={placeholder} />}
      sx={{ flex: '2 1 200px' }}
    />
  );
}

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

function PeriodFields(): ReactElement {
  const { get, set, period } = useFilters();
  const backwards = period.from && period.to && period.from > period.to;
  return (
    <>
      <TimeField type="date" label="From" value={get('from')} onChange={(from) => set({ from })} />
      <TimeField
        type="date"
        label="To"
        error={backwards ? 'Is before From' : undefined}
        value={get('to')}
        onChange={(to) => set({ to })}
      />
    </>
  );
}

/** A date alone means the end of that day. */
function MomentFields(): ReactElement {
  const { at, zone, set } = useFilters();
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
      <Button variant="outlined" disabled={!at} onClick={() => set({ at: '' })} sx={BESIDE_INPUTS}>
        Now
      </Button>
    </>
  );
}

interface CardProps {
  /** The label of each picker, in their order. */
  pickers?: Partial<Record<PickerName, string>>;
  /** Asks for one moment, in place of a period. */
  asOf?: boolean;
}

/** The question that a view answers. */
export function FilterCard({ pickers = {}, asOf }: CardProps): ReactElement {
  const { clear, isEmpty } = useFilters();
  const [clearings, setClearings] = useState(0);
  function clearAll(): void {
    clear();
    // What is half typed is in no filter, and goes only with its input.
    setClearings(clearings + 1);
  }
  return (
    <Card
      role="search"
      aria-label="Filters"
      sx={{ p: 2, display: 'flex', flexWrap: 'wrap', gap: 1.5 }}
    >
      <Fragment key={clearings}>
        {Object.entries(pickers).map(([name, label]) => (
          <SubjectPicker key={name} name={name as PickerName} label={label} />
        ))}
        {asOf ? <MomentFields /> : <PeriodFields />}
      </Fragment>
      <Button disabled={isEmpty} onClick={clearAll} sx={BESIDE_INPUTS}>
        Clear
      </Button>
    </Card>
  );
}
