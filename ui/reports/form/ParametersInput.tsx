import { Box, FormHelperText } from '@mui/material';
import { type ReactElement, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import type { Field } from '../../components/Inputs.tsx';
import { usedNames } from '../sql/parameter-warnings.ts';
import { useDrafting } from '../sql/useDraftChoices.ts';
import { OwnRowsNotices } from './OwnRowsNotices.tsx';
import { newParameter, tidyParameters } from './parameter-drafts.ts';
import { ParameterRow } from './ParameterRow.tsx';

const ROWS = { gap: 1, gridTemplateColumns: 'minmax(0, 1fr)' };

interface Row {
  /** Stays with a parameter when it is moved or renamed, and so does the state of its inputs. */
  key: number;
  parameter: Parameter;
}

interface Props {
  field: Field<Parameter[]>;
  /** The sections' queries. */
  queries: string[];
}

/** The parameters that a report declares. */
export function ParametersInput({ field, queries }: Props): ReactElement {
  const { value, onChange, error } = field;
  const { kind, reportId } = useDrafting();
  const mayFill = useCurrentUser().may('changeGuardedReports') && kind === 'instant_report';
  const used = usedNames(queries, tidyParameters(value));

  // Other inputs add parameters at the end, and those have no key yet.
  const [keys, setKeys] = useState<number[]>([]);
  const firstFree = Math.max(-1, ...keys) + 1;
  const rows = value.map((parameter, at): Row => ({ key: keys[at] ?? firstFree + at, parameter }));
  function arrange(next: Row[]): void {
    setKeys(next.map(({ key }) => key));
    onChange(next.map(({ parameter }) => parameter));
  }
  function declareAt(at: number, name: string): void {
    arrange(rows.toSpliced(at, 0, { key: firstFree + rows.length, parameter: newParameter(name) }));
  }

  const list = useRef<HTMLElement>(null);
  /** The focus follows the row. At either end, the button that was pressed is gone. */
  function move(row: Row, at: number, to: number): void {
    flushSync(() => arrange(rows.toSpliced(at, 1).toSpliced(to, 0, row)));
    const moved = list.current?.children[to];
    const same = moved?.querySelector(`[data-move=${to < at ? 'up' : 'down'}]`);
    (same ?? moved?.querySelector('[data-move]'))?.closest('button')?.focus();
  }
  function keepList(element: HTMLElement | null): void {
    list.current = element;
    field.ref({ focus: () => element?.querySelector('input')?.focus() });
  }

  return (
    <Box ref={keepList} sx={{ ...ROWS, display: value.length > 0 ? 'grid' : 'none' }}>
      {rows.map(({ key, parameter }, index) => (
        <ParameterRow
          key={key}
          {...{ parameter, index, mayFill }}
          isLast={index === rows.length - 1}
          isScheduled={kind === 'auto_mail'}
          isUnused={parameter.name !== '' && !used.has(parameter.name)}
          onChange={(change) => onChange(value.with(index, { ...parameter, ...change }))}
          onDeclare={(name) => declareAt(index, name)}
          onMove={(to) => move({ key, parameter }, index, to)}
          onRemove={() => arrange(rows.toSpliced(index, 1))}
        />
      ))}
      {error && (
        <FormHelperText error role="alert" sx={{ mt: 0 }}>
          {error}
        </FormHelperText>
      )}
      {mayFill && isOwnRows(value) && (
        <OwnRowsNotices parameters={tidyParameters(value)} reportId={reportId} />
      )}
    </Box>
  );
}
