// All of a report but its sections, in cards that are folded until they are wanted.
import Add from '@mui/icons-material/Add';
import { Button, Stack, Typography } from '@mui/material';
import { memo, type ReactElement, type ReactNode, useState } from 'react';
import { TextInput } from 'react-admin';
import { useFormState, useWatch } from 'react-hook-form';
import { autoMailFields } from '../../../contracts/auto-mail.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import { queriesOf, type ReportDefinition, type ReportKind } from '../../../contracts/reports.ts';
import { type Schedule, scheduleFields } from '../../../contracts/schedule.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { useField } from '../../components/Inputs.tsx';
import { DestinationsInput } from '../../destinations/DestinationsInput.tsx';
import {
  AddressInputs,
  MailOptions,
  MessageInputs,
  OPTION_FIELDS,
} from '../auto-mail/MailInputs.tsx';
import { describeSchedule } from '../auto-mail/schedule-wording.ts';
import { ScheduleInputs } from '../auto-mail/ScheduleInputs.tsx';
import { useTypedAudience } from '../auto-mail/useTypedAudience.ts';
import { WaitInputs } from '../auto-mail/WaitInputs.tsx';
import {
  DataSourceInput,
  InstantOptions,
  LocaleInput,
  LockedInput,
  MaxRangeInput,
  ReasonInput,
} from '../form/inputs.tsx';
import { newParameter } from '../form/parameter-drafts.ts';
import { ParametersInput } from '../form/ParametersInput.tsx';
import { useCalendarName } from '../schedule/useCalendars.ts';
import { FileInputs } from './FileInputs.tsx';
import { Fold } from './Fold.tsx';

const MAIL_FIELDS = [
  ...Object.keys(autoMailFields.shape).filter((field) => field.startsWith('mail')),
  ...OPTION_FIELDS,
];
const SCHEDULE_FIELDS = scheduleFields.keyof().options;
const OTHER_FIELDS = ['description', 'dataSourceId', 'locale', 'maxRangeDays', 'locked', 'reason'];

interface GroupProps {
  title: string;
  summary: string;
  /** An error in one of these unfolds the card. */
  fields: string[];
  /** So does a rise in this number. */
  count?: number;
  onOpen?: () => void;
  children: ReactNode;
}

function Group({ fields, count = 0, onOpen, ...fold }: GroupProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const [counted, setCounted] = useState(count);
  const { errors } = useFormState();
  if (!isOpen && (count > counted || fields.some((field) => field in errors))) setOpen(true);
  if (count !== counted) setCounted(count);

  function toggle(opens: boolean): void {
    setOpen(opens);
    if (opens) onOpen?.();
  }
  return <Fold {...fold} isOpen={isOpen} onToggle={toggle} />;
}

function ParametersGroup(): ReactElement {
  const field = useField<Parameter[]>('parameters');
  const { value, onChange } = field;
  const sections = useWatch<ReportDefinition, 'sections'>({ name: 'sections' });
  const summary =
    value.map(({ name, from }) => `:${name}${from ? ' (own rows)' : ''}`).join(', ') || 'None';
  return (
    <Group title="Parameters" summary={summary} fields={['parameters']} count={value.length}>
      <ParametersInput field={field} queries={queriesOf({ sections })} />
      <Button
        size="small"
        startIcon={<Add />}
        onClick={() => onChange([...value, newParameter('')])}
        sx={{ justifySelf: 'start' }}
      >
        Add Parameter
      </Button>
    </Group>
  );
}

function MailGroup({
  columns,
  onOpen,
}: Pick<Props, 'columns'> & { onOpen: () => void }): ReactElement {
  const addresses: string[] = useWatch({ name: ['mailTo', 'mailCc', 'mailBcc'] });
  const { split, groups } = useTypedAudience();
  const listed = [groups, ...addresses].filter(Boolean).join(', ');
  const summary = [split, listed].filter(Boolean).join(': ') || 'Recipients, subject and body';
  return (
    <Group title="Mail" summary={summary} fields={MAIL_FIELDS} onOpen={onOpen}>
      <AddressInputs />
      <MessageInputs />
      <MailOptions columns={columns} />
    </Group>
  );
}

function ScheduleGroup({ reportId }: { reportId?: string }): ReactElement {
  const values: unknown[] = useWatch({ name: SCHEDULE_FIELDS });
  const typed = Object.fromEntries(SCHEDULE_FIELDS.map((field, at) => [field, values[at]]));
  const wait = useWatch({ name: 'waitUntil' }) ? ', once its condition is true' : '';
  const schedule = typed as Schedule;
  const summary = describeSchedule(schedule, useCalendarName(schedule.calendarId)) + wait;
  return (
    <Group title="Schedule" summary={summary} fields={[...SCHEDULE_FIELDS, 'waitUntil']}>
      <ScheduleInputs reportId={reportId} />
      <WaitInputs reportId={reportId} />
    </Group>
  );
}

function DestinationsGroup(): ReactNode {
  const summary = useTypedAudience().destinations || 'Folders, servers and chats';
  if (!useCurrentUser().may('manageDestinations')) return null;
  return (
    <Group title="Destinations" summary={summary} fields={['destinations']}>
      <DestinationsInput />
    </Group>
  );
}

interface Props {
  kind: ReportKind;
  reportId?: string;
  /** Of the first section, as far as the preview has shown them. */
  columns?: string[];
  /** Turns the preview to the mail when that is about to be written. */
  onMailOpened: (view: 'mail') => void;
}

export const Settings = memo(function Settings(props: Props): ReactElement {
  const { kind, reportId, columns, onMailOpened } = props;
  const isMailed = kind === 'auto_mail';
  return (
    <Stack spacing={1} useFlexGap>
      <Typography variant="h2">Settings</Typography>
      {isMailed && <MailGroup columns={columns} onOpen={() => onMailOpened('mail')} />}
      {isMailed && <ScheduleGroup reportId={reportId} />}
      {isMailed && <DestinationsGroup />}
      <ParametersGroup />
      <Group title="Files" summary="File name and CSV options" fields={['fileName', 'csv']}>
        <FileInputs />
      </Group>
      <Group
        title="More Options"
        summary="Description, locale and more"
        fields={isMailed ? OTHER_FIELDS : [...OTHER_FIELDS, 'timeZone', 'isActive']}
      >
        <TextInput
          multiline
          maxRows={6}
          source="description"
          label="Description"
          helperText="Optional. Shown on the report's card and in its PDF."
        />
        <DataSourceInput />
        <LocaleInput />
        {!isMailed && <InstantOptions />}
        <MaxRangeInput />
        <LockedInput />
        {reportId && <ReasonInput />}
      </Group>
    </Stack>
  );
});
