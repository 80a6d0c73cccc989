import TextField from '@mui/material/TextField';
import { type ReactElement, useContext, useEffect, useRef } from 'react';
import type { DataType } from '../../../contracts/upload-rules.ts';
import { FormChecks } from '../../components/CheckedForm.tsx';
import { DATA_TYPE_LABELS } from '../labels.ts';

interface Props {
  title: string;
  value: DataType | undefined;
  /** Words the empty choice. */
  blank: string;
  /** The id of the text that says why the type cannot be saved, if it cannot. */
  faultId: string | undefined;
  onChange: (value: DataType | undefined) => void;
}

/** A column's type. While it has a fault, the form is not sent. */
export function DataTypeInput({ title, value, blank, faultId, onChange }: Props): ReactElement {
  const select = useRef<HTMLSelectElement>(null);
  const checks = useContext(FormChecks);
  useEffect(() => {
    if (!faultId) return;
    const check = (): HTMLElement | null => select.current;
    checks.add(check);
    return () => void checks.delete(check);
  }, [checks, faultId]);

  return (
    <TextField
      select
      value={value ?? ''}
      error={faultId !== undefined}
      onChange={(event) => onChange((event.target.value || undefined) as DataType | undefined)}
      inputRef={select}
      slotProps={{
        select: { native: true },
        htmlInput: { 'aria-label': `Data type of ${title}`, 'aria-describedby': faultId },
      }}
      sx={{ width: 180 }}
    >
      {[['', blank], ...Object.entries(DATA_TYPE_LABELS)].map(([type, text]) => (
        <option key={type} value={type}>
          {text}
        </option>
      ))}
    </TextField>
  );
}
