import { type ReactElement, type ReactNode, useState } from 'react';
import { BooleanInput, SelectInput, TextInput, useGetList } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import type { DataSource } from '../../../contracts/data-sources.ts';
import { locale } from '../../../contracts/layout.ts';
import { DEFAULT_RANGE_DAYS, MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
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

export function NameInput({ autoFocus }: { autoFocus: boolean }): ReactElement {
  return <TextInput source="name" label="Report Name" autoFocus={autoFocus} autoComplete="off" />;
}

/** Is shown only where there is a choice. */
export function DataSourceInput(): ReactNode {
  const sources = useDataSources();
  if (sources.length < 2) return null;
  return <SelectInput isRequired source="dataSourceId" label="Data Source" choices={sources} />;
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

export function LocaleInput(): ReactElement {
  const tag = locale.safeParse(useWatch({ name: 'locale' })?.trim()).data;
  const example = tag && `Numbers read ${(1234567.89).toLocaleString(tag)}. `;
  return (
    <TextInput
      source="locale"
      label="Locale"
      autoComplete="off"
      helperText={`${example ?? ''}A tag such as en-GB or de-DE. Leave it empty for the server's.`}
    />
  );
}

/** An auto-mail report has its zone beside its schedule, and is paused from its card. */
export function InstantOptions(): ReactElement {
  return (
    <>
      <TimeZoneInput helperText="Timestamps that carry a zone are shown in this one." />
      <BooleanInput
        source="isActive"
        label="Active"
        helperText="An inactive report cannot be run."
      />
    </>
  );
}

/** Other text stays text, which the contract refuses. A number input would give it as empty. */
function parseDays(text: string): number | string | null {
  if (text.trim() === '') return null;
  return /^\d{1,9}$/.test(text.trim()) ? Number(text) : text;
}

export function MaxRangeInput(): ReactNode {
  if (!useCurrentUser().may('changeGuardedReports')) return null;
  return (
    <TextInput
      source="maxRangeDays"
      label="Longest Date Range"
      parse={parseDays}
      autoComplete="off"
      inputMode="numeric"
      helperText={`How many days a run's dates may be apart. Leave it empty for ${DEFAULT_RANGE_DAYS}.`}
    />
  );
}

export function LockedInput(): ReactNode {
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
