import Add from '@mui/icons-material/Add';
import Close from '@mui/icons-material/Close';
import {
  Autocomplete,
  Box,
  Button,
  FormHelperText,
  Link,
  TextField,
  useForkRef,
} from '@mui/material';
import {
  type ClipboardEvent,
  type ReactElement,
  type ReactNode,
  useContext,
  useEffect,
  useRef,
} from 'react';
import { useFormContext } from 'react-hook-form';
import { ATTRIBUTE_NAME, attributeMessages } from '../../contracts/attributes.ts';
import { useApi } from '../api/hooks.ts';
import {
  type AttributeRow,
  doubtfulValues,
  newRow,
  spelledOtherwise,
  tidy,
  withKept,
  withSplit,
} from './attribute-rows.ts';
import { IconAction } from './buttons.tsx';
import { FormChecks } from './CheckedForm.tsx';
import { formatSome } from './format.ts';
import { keepEnter, MoreOptions, useField } from './Inputs.tsx';
import { SplitQuestion } from './SplitQuestion.tsx';

const UNANSWERED = 'Nothing was saved: split the value that is asked about, or keep it as one.';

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
  const field = useRef<HTMLInputElement>(null);
  function answer(answered: AttributeRow): void {
    onChange(answered);
    field.current?.focus();
  }

  /** The input would join the cells of a spreadsheet into one value. */
  function paste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData('text').trim();
    if (!/[\n\r\t]/.test(text)) return;
    event.preventDefault();
    onChange({ values: tidy([...row.values, ...text.split(/[\n\r\t]/)]) });
  }
  const chips = (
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
        <TextField
          {...input}
          label="Values"
          placeholder="Enter adds another"
          inputRef={field}
          onPaste={paste}
        />
      )}
    />
  );
  return (
    <div>
      {chips}
      <SplitQuestion
        values={doubtfulValues(row)}
        onSplit={(value) => answer(withSplit(row, value))}
        onKeep={(values) => answer(withKept(row, values))}
      />
    </div>
  );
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

  const addButton = useRef<HTMLButtonElement>(null);
  const buttonRef = useForkRef(addButton, ref);
  const { setError } = useFormContext();
  const checks = useContext(FormChecks);
  useEffect(() => {
    function refuseUnanswered(): HTMLElement | null {
      if (rows.every((row) => doubtfulValues(row).length === 0)) return null;
      // As the field's error, it also unfolds the section.
      setError('attributes', { message: UNANSWERED });
      return addButton.current;
    }
    checks.add(refuseUnanswered);
    return () => void checks.delete(refuseUnanswered);
  });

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
          ref={buttonRef}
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
