import { Box } from '@mui/material';
import { type ReactElement, useMemo } from 'react';
import { CheckboxGroupInput, TextInput } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import { z } from 'zod';
import { type Calendar, createCalendar, USUAL_WEEKEND } from '../../contracts/calendars.ts';
import { useSave } from '../api/hooks.ts';
import { formatCount } from '../components/format.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { useField } from '../components/Inputs.tsx';
import { Picker } from '../components/Picker.tsx';
import type { EditorProps } from '../components/record-dialogs.tsx';
import { WEEKDAYS } from '../reports/auto-mail/schedule-wording.ts';
import { useSettled } from '../reports/sql/useSettled.ts';
import { DaysOff } from './DaysOff.tsx';
import { readDays } from './pasted-days.ts';
import { type Places, useCountries, useRegions } from './places.ts';

interface Draft {
  name: string;
  weekend: number[];
  country: string | null;
  region: string | null;
  /** As it is typed or pasted. */
  holidays: string | null;
}

const pastedDays = z
  .string()
  .nullable()
  .transform((text, context) => {
    const read = readDays(text ?? '');
    if (read.problem === undefined) return read.days;
    context.addIssue({ code: 'custom', message: read.problem });
    return z.NEVER;
  });

const calendarForm = createCalendar.extend({
  holidays: pastedDays.pipe(createCalendar.shape.holidays.unwrap()),
});
const daysForm = calendarForm.omit({ name: true });

const SHORT_WEEKDAYS = WEEKDAYS.map(({ id, name }) => ({ id, name: name.slice(0, 3) }));
const TYPING_PAUSE_MS = 400;

interface PlaceProps {
  source: 'country' | 'region';
  label: string;
  placeholder: string;
  helperText?: string;
  places: Places;
  onChosen?: () => void;
}

function PlaceInput({ places, onChosen, ...input }: PlaceProps): ReactElement {
  const { value, onChange, error, ref } = useField<string | null>(input.source);
  const options = places.all?.map(({ code, name }) => ({ value: code, label: name }));
  const label = options?.find((each) => each.value === value)?.label;
  return (
    <Picker
      {...input}
      autoHighlight
      options={options ?? (places.error ? [] : undefined)}
      chosen={value === null ? [] : [{ value, label: label ?? value }]}
      onChange={([place]) => {
        onChange(place?.value ?? null);
        onChosen?.();
      }}
      clearText={`Remove the ${input.source}`}
      inputRef={ref}
      error={error ?? places.error?.message}
    />
  );
}

function PlaceInputs(): ReactElement {
  const { setValue } = useFormContext<Draft>();
  const countries = useCountries();
  const regions = useRegions(useWatch<Draft, 'country'>({ name: 'country' }));
  return (
    <>
      <PlaceInput
        source="country"
        label="Country"
        placeholder="None"
        helperText="Its public holidays are days off."
        places={countries}
        onChosen={() => setValue('region', null)}
      />
      {Boolean(regions.all?.length || regions.error) && (
        <PlaceInput
          source="region"
          label="Region"
          placeholder="The whole country"
          places={regions}
        />
      )}
    </>
  );
}

function OwnDaysInput(): ReactElement {
  const typed = useSettled(
    useWatch<Draft, 'holidays'>({ name: 'holidays' }) ?? '',
    TYPING_PAUSE_MS,
  );
  const read = useMemo(() => calendarForm.shape.holidays.safeParse(typed), [typed]);
  const count = read.data?.length ? `${formatCount(read.data.length, 'day')}. ` : '';
  return (
    <TextInput
      multiline
      minRows={3}
      maxRows={8}
      source="holidays"
      label="Your Own Days Off"
      placeholder="2026-12-24"
      helperText={
        read.error?.issues[0]?.message ??
        `${count}One date on each line. You can paste a column from a spreadsheet.`
      }
    />
  );
}

function DraftDaysOff(): ReactElement {
  const [weekend, country, region, typed] = useWatch({
    name: ['weekend', 'country', 'region', 'holidays'],
  });
  const holidays = useSettled(typed, TYPING_PAUSE_MS);
  const calendar = useMemo(
    () => daysForm.safeParse({ weekend, country, region, holidays }).data ?? null,
    [weekend, country, region, holidays],
  );
  return <DaysOff calendar={calendar} />;
}

function draftOf(calendar?: Calendar): Draft {
  return {
    name: calendar?.name ?? '',
    weekend: calendar?.weekend ?? USUAL_WEEKEND,
    country: calendar?.country ?? null,
    region: calendar?.region ?? null,
    holidays: calendar?.holidays.join('\n') ?? '',
  };
}

export function CalendarDialog({ record, onClose }: EditorProps<Calendar>): ReactElement {
  const save = useSave('calendars', record);
  return (
    <FormDialog
      title={record ? 'Edit Calendar' : 'Add Calendar'}
      subtitle={record && 'A change applies at once to every schedule that follows this calendar.'}
      size="md"
      schema={calendarForm}
      defaultValues={draftOf(record)}
      submitLabel={record ? 'Save' : 'Add Calendar'}
      onClose={onClose}
      onSubmit={save}
      success={`Calendar ${record ? 'updated' : 'added'} successfully!`}
    >
      <Box sx={{ display: 'grid', gap: 4, gridTemplateColumns: { xs: '100%', md: '1fr 1fr' } }}>
        <Box sx={{ display: 'grid', gap: 2, alignContent: 'start' }}>
          <TextInput source="name" label="Name" placeholder="Head office" autoFocus />
          <PlaceInputs />
          <CheckboxGroupInput source="weekend" label="Weekend" choices={SHORT_WEEKDAYS} />
          <OwnDaysInput />
        </Box>
        <DraftDaysOff />
      </Box>
    </FormDialog>
  );
}
