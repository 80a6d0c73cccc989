import { type ReactElement, type ReactNode, useState } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import { storedZoneWarning } from '../../../contracts/time-zones.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { CheckboxInput, InputRow, SelectInput, TextInput } from '../../components/Inputs.tsx';
import { useDataSources } from './useDataSources.ts';

/** The data source is offered only where there is a choice. */
export function NameInputs(): ReactElement {
  const sources = useDataSources().map(({ id, name }) => ({ value: id, label: name }));
  return (
    <InputRow>
      <TextInput name="name" label="Report Name" autoFocus autoComplete="off" />
      {sources.length > 1 && (
        <SelectInput name="dataSourceId" label="Data Source" choices={sources} />
      )}
    </InputRow>
  );
}

export function TimeZoneInput({ helperText }: { helperText?: string }): ReactElement {
  const { getValues } = useFormContext<{ timeZone: string }>();
  // The browser lists only one name for each zone, which need not be the report's.
  const [choices] = useState(() => {
    const zones = new Set([getValues('timeZone'), 'UTC', ...Intl.supportedValuesOf('timeZone')]);
    return [...zones].sort().map((value) => ({ value, label: value }));
  });
  const help = storedZoneWarning('This', useWatch({ name: 'timeZone' })) ?? helperText;
  return <SelectInput name="timeZone" label="Time Zone" choices={choices} helperText={help} />;
}

export function LockInput(): ReactNode {
  if (!useCurrentUser().isAdmin) return null;
  return (
    <CheckboxInput
      name="locked"
      label="Locked"
      helperText="Only admins can change or delete a locked report. Others can still run it."
    />
  );
}

export function ReasonInput(): ReactElement {
  return (
    <TextInput
      name="reason"
      label="Reason for the Change"
      helperText="Optional. Kept in the version history and the audit trail."
    />
  );
}
