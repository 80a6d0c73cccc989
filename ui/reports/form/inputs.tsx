import { type ReactElement, useState } from 'react';
import { SelectInput, TextInput, useGetList } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import type { DataSource } from '../../../contracts/data-sources.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { storedZoneWarning } from '../../../contracts/time-zones.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';

const ALL = {
  sort: { field: 'name', order: 'ASC' },
  pagination: { page: 1, perPage: MAX_PAGE_SIZE },
} as const;

/** The data sources to choose from. Empty for anyone who may not list them. */
export function useDataSources(): DataSource[] {
  const enabled = useCurrentUser().may('manageDataSources');
  return useGetList<DataSource>('data-sources', ALL, { enabled }).data ?? [];
}

export function TimeZoneInput({ helperText }: { helperText?: string }): ReactElement {
  const { getValues } = useFormContext<{ timeZone: string }>();
  // The browser lists only one name for each zone, which need not be the report's.
  const [choices] = useState(() => {
    const zones = new Set([getValues('timeZone'), 'UTC', ...Intl.supportedValuesOf('timeZone')]);
    return [...zones].sort().map((id) => ({ id, name: id }));
  });
  const help = storedZoneWarning('This', useWatch({ name: 'timeZone' })) ?? helperText;
  // Not an autocomplete, which would show a typed zone and save the one that was chosen before.
  return (
    <SelectInput
      isRequired
      translateChoice={false}
      source="timeZone"
      label="Time Zone"
      choices={choices}
      helperText={help ?? false}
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
