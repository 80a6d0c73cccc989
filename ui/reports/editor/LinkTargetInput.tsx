import { Autocomplete, TextField } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { InstantReport } from '../../../contracts/reports.ts';
import { AUTOMATIC } from '../../api/automatic-sort.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { noMatchesText, useMatches } from '../../components/useMatches.ts';
import { useFolderTree } from '../../folders/useFolders.ts';
import { RESOURCES } from '../kinds.ts';

const BEST_FIRST = { sort: { field: AUTOMATIC, order: 'DESC' } } as const;

interface Props {
  value: InstantReport | null;
  error?: string;
  onChange: (target: InstantReport) => void;
}

/** Searches the instant reports that this person may run. */
export function LinkTargetInput({ value, error, onChange }: Props): ReactElement {
  const [text, setText] = useState('');
  const matches = useMatches<InstantReport>(RESOURCES.instant_report, text, BEST_FIRST);
  const { byId } = useFolderTree();
  const hint = matches.total > matches.records.length && 'Type to find those that are not listed.';
  return (
    <Autocomplete
      size="small"
      value={value}
      options={matches.records.filter(({ can }) => can.execute)}
      filterOptions={(options) => options}
      getOptionLabel={({ name }) => name}
      getOptionKey={({ id }) => id}
      isOptionEqualToValue={(option, { id }) => option.id === id}
      onInputChange={(_, typed, cause) => setText(cause === 'input' ? typed : '')}
      onChange={(_, chosen) => chosen && onChange(chosen)}
      clearIcon={null}
      noOptionsText={noMatchesText(matches)}
      closeText="Hide the matches"
      renderOption={({ key, ...option }, { name, folderId }) => (
        <li key={key} {...option}>
          <TwoLines main={name} note={byId.get(folderId ?? '')?.path} />
        </li>
      )}
      renderInput={(input) => (
        <TextField
          {...input}
          autoFocus
          label="Report"
          placeholder="Type to search"
          error={error !== undefined}
          helperText={error ?? hint}
        />
      )}
    />
  );
}
