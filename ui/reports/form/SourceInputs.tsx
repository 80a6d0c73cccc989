import { Autocomplete, TextField } from '@mui/material';
import type { ReactElement } from 'react';
import {
  attributeOf,
  FROM_ATTRIBUTE,
  FROM_EMAIL,
  FROM_USERNAME,
  type Parameter,
} from '../../../contracts/parameters.ts';
import { useApi } from '../../api/hooks.ts';
import { Choice } from '../../components/Choice.tsx';
import { keepEnter } from '../../components/Inputs.tsx';

const SOURCES: Record<string, string> = {
  [FROM_ATTRIBUTE]: "The person's attribute",
  [FROM_EMAIL]: "The person's email address",
  [FROM_USERNAME]: "The person's username",
};

interface AttributeProps {
  name: string;
  onChange: (name: string) => void;
}

function AttributeInput({ name, onChange }: AttributeProps): ReactElement {
  const inUse = useApi<{ names: string[] }>('/admin/attributes').data?.names;
  const isUnknown = name !== '' && inUse !== undefined && !inUse.includes(name);
  return (
    <Autocomplete
      freeSolo
      disableClearable
      size="small"
      options={inUse ?? []}
      value={name}
      inputValue={name}
      onInputChange={(_, text) => text === name || onChange(text.trim())}
      onKeyDown={keepEnter}
      renderInput={(input) => (
        <TextField
          {...input}
          label="Attribute"
          helperText={isUnknown && 'No user or group has this attribute yet. Letter case counts.'}
        />
      )}
    />
  );
}

interface Props {
  parameter: Parameter;
  onChange: (change: Partial<Parameter>) => void;
}

/** Whether a parameter is asked for, or filled from the person who runs the report. */
export function SourceInputs({ parameter, onChange }: Props): ReactElement {
  const attribute = attributeOf(parameter);

  function choose(source: string | undefined): void {
    const from = source === FROM_ATTRIBUTE ? source + parameter.name : source;
    onChange({ from, default: undefined, multiple: undefined, optional: undefined });
  }

  return (
    <>
      <Choice
        label="Filled From"
        blank="What is typed for each run"
        labels={SOURCES}
        value={attribute === undefined ? parameter.from : FROM_ATTRIBUTE}
        onChange={choose}
      />
      {attribute !== undefined && (
        <AttributeInput
          name={attribute}
          onChange={(name) => onChange({ from: FROM_ATTRIBUTE + name })}
        />
      )}
    </>
  );
}
