import Autocomplete from '@mui/material/Autocomplete';
import TextField from '@mui/material/TextField';
import { type ReactElement, useMemo, useState } from 'react';
import { useGetList } from 'react-admin';
import type { AuditSubject } from '../../../contracts/audit.ts';
import { resourceType } from '../../../contracts/grants.ts';
import { TwoLines } from '../../components/TwoLines.tsx';
import { BY_NAME, keyOf, SUBJECT_LABELS, subjectOf, useSubject } from '../subjects.ts';

const KINDS = {
  people: { type: 'user', placeholder: 'Anyone' },
  resources: { type: resourceType.options, placeholder: 'Any report or upload' },
};

interface Props {
  label: string;
  among: keyof typeof KINDS;
  value: string;
  onChange: (key: string) => void;
}

function noteOn({ type, id, deleted }: AuditSubject): string {
  return (type === 'user' ? id : SUBJECT_LABELS[type]) + (deleted ? ' · deleted' : '');
}

/** Searches on the server, since there may be thousands. Deleted subjects are offered too. */
export function SubjectPicker({ label, among, value, onChange }: Props): ReactElement {
  const { type, placeholder } = KINDS[among];
  const [open, setOpen] = useState(false);
  const [q, setQ] = useState('');
  const found = useGetList<AuditSubject>(
    'audit/subjects',
    { filter: { type, q }, sort: BY_NAME },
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
      onChange={(_, subject) => onChange(keyOf(subject))}
      onInputChange={(_, typed, cause) => setQ(cause === 'input' ? typed : '')}
      options={found.data ?? []}
      loading={found.isFetching}
      noOptionsText={found.error?.message ?? 'Nothing matches'}
      filterOptions={(options) => options}
      getOptionKey={keyOf}
      getOptionLabel={({ name }) => name}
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
