import { type ReactElement, type ReactNode, useState } from 'react';
import { AutocompleteInput, BooleanInput, SelectInput, TextInput } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import { storedZoneWarning } from '../../../contracts/time-zones.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { useDataSources } from './useDataSources.ts';

/** The data source is offered only where there is a choice. */
export function NameInputs(): ReactElement {
  const sources = useDataSources();
  return (
    <InputRow>
      <TextInput source="name" label="Report Name" autoFocus autoComplete="off" />
      {sources.length > 1 && (
        <SelectInput isRequired source="dataSourceId" label="Data Source" choices={sources} />
      )}
    </InputRow>
  );
}

export function TimeZoneInput({ helperText }: { helperText?: string }): ReactElement {
  const { getValues } = useFormContext<{ timeZone: string }>();
  // The browser lists only one name for each zone, which need not be the report's.
  const [choices] = useState(() => {
    const zones = new Set([getValues('timeZone'), 'UTC', ...Intl.supportedValuesOf('timeZone')]);
    return [...zones].sort().map((id) => ({ id, name: id }));
  });
  const help = storedZoneWarning('This', useWatch({ name: 'timeZone' })) ?? helperText;
  return (
    <AutocompleteInput
      isRequired
      disableClearable
      source="timeZone"
      label="Time Zone"
      choices={choices}
      helperText={help ?? false}
    />
  );
}

export function LockInput(): ReactNode {
  if (!useCurrentUser().may('changeGuardedReports')) return null;
  return (
    <BooleanInput
      source="locked"
      label="Locked"
      helperText="Only admins can change or delete a locked report. Others can still run it."
    />
  );
}

export function ReasonInput(): ReactElement {
  return (
    <TextInput
      source="reason"
      label="Reason for the Change"
      helperText="Optional. Kept in the version history and the audit trail."
    />
  );
}
