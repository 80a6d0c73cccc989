// Who gets which rows. Only admins decide that.
import { Autocomplete, TextField } from '@mui/material';
import type { ReactElement } from 'react';
import { useWatch } from 'react-hook-form';
import { isFromData, type SplitDefinition } from '../../../contracts/splits.ts';
import { InputRow, useField } from '../../components/Inputs.tsx';
import { choicesOf, SPLIT_RECIPIENT_LABELS } from '../../components/labels.ts';
import { RadioInput } from '../../components/RadioInput.tsx';

const HINTS = {
  listed:
    'Each recipient then gets only the rows that hold their address in this column. Only admins can change such a report.',
  data: 'The column that holds the addresses. Each gets only their own rows. Only admins can change such a report.',
};

export interface ColumnsProps {
  /** Of the first section, if a preview has shown them. */
  columns?: string[];
}

interface Props extends ColumnsProps {
  source: keyof SplitDefinition;
  label: string;
  placeholder: string;
  hint: string;
}

/** A name can be typed freely, since the query may not have been previewed. */
function ColumnInput({ source, columns, hint, ...field }: Props): ReactElement {
  const { value, onChange, error, ref } = useField<string | null>(source);
  const text = value ?? '';
  const typed = text.trim().toLowerCase();
  const isUnknown = typed && columns?.every((name) => name.toLowerCase() !== typed);
  return (
    <Autocomplete
      freeSolo
      openOnFocus
      disableClearable
      size="small"
      options={[...new Set(columns)]}
      value={text}
      inputValue={text}
      onInputChange={(_event, next) => next === text || onChange(next)}
      renderInput={(input) => (
        <TextField
          {...input}
          {...field}
          name={source}
          inputRef={ref}
          error={error !== undefined}
          helperText={error ?? (isUnknown ? `The preview has no such column. ${hint}` : hint)}
        />
      )}
    />
  );
}

export function SplitInputs({ columns }: ColumnsProps): ReactElement {
  const burstRecipients = useWatch<SplitDefinition, 'burstRecipients'>({ name: 'burstRecipients' });
  return (
    <>
      <RadioInput
        source="burstRecipients"
        label="Who Gets a Mail"
        choices={choicesOf(SPLIT_RECIPIENT_LABELS)}
      />
      <ColumnInput
        source="burstColumn"
        label="Split by Column"
        placeholder="manager_email"
        hint={HINTS[burstRecipients]}
        columns={columns}
      />
      {isFromData({ burstRecipients }) && (
        <InputRow>
          <ColumnInput
            source="burstKeyColumn"
            label="Key Column"
            placeholder="customer_id"
            hint="Optional. One mail for each value, even where two share an address."
            columns={columns}
          />
          <ColumnInput
            source="burstCcColumn"
            label="CC Column"
            placeholder="rep_email"
            hint="Optional. Holds who gets a copy of each mail."
            columns={columns}
          />
        </InputRow>
      )}
    </>
  );
}
