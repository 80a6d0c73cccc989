import { Box, FormHelperText } from '@mui/material';
import type { ReactElement } from 'react';
import { isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import type { ReportKind } from '../../../contracts/reports.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import type { Field } from '../../components/Inputs.tsx';
import { OwnRowsNotices } from './OwnRowsNotices.tsx';
import { ParameterRow } from './ParameterRow.tsx';

/** `min_total` is labelled "Min total" until someone words it better. */
export function newParameter(name: string): Parameter {
  const words = name.replaceAll('_', ' ').trim();
  return { name, label: words.charAt(0).toUpperCase() + words.slice(1), type: 'text' };
}

/** Parameters as they were typed, without blank labels and blank lines among the choices. */
export function tidyParameters(drafts: Parameter[]): Parameter[] {
  return drafts.map((draft) => ({
    ...draft,
    label: draft.label.trim() || draft.name,
    choices: draft.choices
      ?.map((choice) => (typeof choice === 'string' ? choice.trim() : choice))
      .filter((choice) => choice !== ''),
  }));
}

interface Props {
  field: Field<Parameter[]>;
  kind: ReportKind;
  reportId?: string;
}

/** The parameters that a report declares. */
export function ParametersInput({ field, kind, reportId }: Props): ReactElement {
  const { value, onChange, error } = field;
  const mayFill = useCurrentUser().may('changeGuardedReports') && kind === 'instant_report';
  const focusFirstInput = (rows: HTMLElement | null): void =>
    field.ref({ focus: () => rows?.querySelector('input')?.focus() });
  return (
    <Box ref={focusFirstInput} sx={{ display: value.length > 0 ? 'grid' : 'none', gap: 1 }}>
      {value.map((parameter, index) => (
        <ParameterRow
          key={index}
          number={index + 1}
          parameter={parameter}
          mayFill={mayFill}
          onChange={(change) => onChange(value.with(index, { ...parameter, ...change }))}
          onRemove={() => onChange(value.toSpliced(index, 1))}
        />
      ))}
      {error && (
        <FormHelperText error role="alert" sx={{ mt: 0 }}>
          {error}
        </FormHelperText>
      )}
      {mayFill && isOwnRows(value) && <OwnRowsNotices parameters={value} reportId={reportId} />}
    </Box>
  );
}
