import Add from '@mui/icons-material/Add';
import Close from '@mui/icons-material/Close';
import { Autocomplete, Box, Button, FormHelperText, Link, TextField } from '@mui/material';
import type { ClipboardEvent, ReactElement, ReactNode } from 'react';
import { ATTRIBUTE_NAME, attributeMessages } from '../../contracts/attributes.ts';
import { useApi } from '../api/hooks.ts';
import { type AttributeRow, newRow, spelledOtherwise } from './attribute-rows.ts';
import { IconAction } from './buttons.tsx';
import { formatSome } from './format.ts';
import { keepEnter, MoreOptions, useField } from './Inputs.tsx';

interface RowProps {
  row: AttributeRow;
  onChange: (change: Partial<AttributeRow>) => void;
}

function NameInput({ row, onChange }: RowProps): ReactElement {
  const inUse = useApi<{ names: string[] }>('/admin/attributes').data?.names ?? [];
  const name = row.name.trim();
  const isBad = name !== '' && !ATTRIBUTE_NAME.test(name);
  const usual = spelledOtherwise(name, inUse);
  const advice = usual && (
    <>
      Others have {usual}, and letter case counts.{' '}
      <Link component="button" type="button" onClick={() => onChange({ name: usual })}>
        Use {usual}
      </Link>
    </>
  );
  return (
    <Autocomplete
      freeSolo
      disableClearable
      size="small"
      options={inUse}
      value={row.name}
      inputValue={row.name}
      onInputChange={(_, text) => text === row.name || onChange({ name: text })}
      onKeyDown={keepEnter}
      renderInput={(input) => (
        <TextField
          {...input}
          label="Attribute Name"
          placeholder="region"
          autoFocus={row.isNew}
          error={isBad}
          helperText={isBad ? attributeMessages.badName : advice}
        />
      )}
    />
  );
}

function ValuesInput({ row, onChange }: RowProps): ReactElement {
  /** The input would join the cells of a spreadsheet into one value. */
  function paste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData('text').trim();
    if (!/[\n\r\t]/.test(text)) return;
    event.preventDefault();
    onChange({ values: tidy([...row.values, ...text.split(/[\n\r\t]/)]) });
  }
  return (
    <Autocomplete
      multiple
      freeSolo
      disableClearable
      size="small"
      limitTags={12}
      options={[] as string[]}
      value={row.values}
      inputValue={row.typed}
      onInputChange={(_, typed, cause) => cause === 'input' && onChange({ typed })}
      onChange={(_, values, cause) =>
        onChange({ values: tidy(values), typed: cause === 'createOption' ? '' : row.typed })
      }
      renderInput={(input) => (
        <TextField {...input} label="Values" placeholder="Enter adds another" onPaste={paste} />
      )}
    />
  );
}

function tidy(values: string[]): string[] {
  return [...new Set(values.map((value) => value.trim()).filter(Boolean))];
}

const ROW = {
  display: 'grid',
  gap: 1,
  alignItems: 'start',
  gridTemplateColumns: { xs: 'minmax(0, 1fr) auto', sm: 'minmax(0, 2fr) minmax(0, 3fr) auto' },
  '& > :first-of-type': { gridColumn: { xs: '1 / -1', sm: 'auto' } },
};

/** The form's `attributes`, which it holds as rows. `children` are shown below them. */
export function AttributesInput({ children }: { children?: ReactNode }): ReactElement {
  const { value: rows, onChange, error, ref } = useField<AttributeRow[]>('attributes');
  const names = rows.map(({ name }) => name.trim()).filter(Boolean);

  function rowInputs(row: AttributeRow, index: number): ReactElement {
    const change: RowProps['onChange'] = (fields) =>
      onChange(rows.with(index, { ...row, ...fields }));
    return (
      <Box key={row.key} role="group" aria-label={`Attribute ${index + 1}`} sx={ROW}>
        <NameInput row={row} onChange={change} />
        <ValuesInput row={row} onChange={change} />
        <Box sx={{ mt: 3.5 }}>
          <IconAction label="Remove Attribute" onClick={() => onChange(rows.toSpliced(index, 1))}>
            <Close />
          </IconAction>
        </Box>
      </Box>
    );
  }

  return (
    <MoreOptions
      label="Attributes"
      summary={formatSome(names, 4) || 'Such as a region, for reports that show own rows'}
      fields={['attributes']}
    >
      {rows.map(rowInputs)}
      <div>
        <Button
          ref={ref}
          size="small"
          variant="outlined"
          startIcon={<Add />}
          onClick={() => onChange([...rows, newRow()])}
        >
          Add Attribute
        </Button>
        {error && (
          <FormHelperText error role="alert">
            {error}
          </FormHelperText>
        )}
      </div>
      {children}
    </MoreOptions>
  );
}
