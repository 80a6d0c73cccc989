import ChevronLeft from '@mui/icons-material/ChevronLeft';
import ChevronRight from '@mui/icons-material/ChevronRight';
import { Box, Link, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import {
  CALENDAR_YEARS,
  type CalendarDefinition,
  type CalendarPreview,
} from '../../contracts/calendars.ts';
import { useActions } from '../api/data-provider.ts';
import { IconAction } from '../components/buttons.tsx';
import { formatCount } from '../components/format.ts';
import { Loaded } from '../components/States.tsx';

const DAY = { weekday: 'short', day: 'numeric', month: 'short', timeZone: 'UTC' } as const;
const NOTE = { typography: 'caption', color: 'text.secondary' };

function Days({ daysOff, workingDays }: CalendarPreview): ReactElement {
  const onWeekdays = daysOff.filter(({ onWeekend }) => !onWeekend).length;
  return (
    <>
      <Typography variant="body2" role="status" sx={{ color: 'text.secondary' }}>
        {formatCount(workingDays, 'working day')}, and{' '}
        {formatCount(onWeekdays, 'day off', 'days off')} beside weekends
      </Typography>
      <Box component="ul" sx={{ m: 0, p: 0, typography: 'body2' }}>
        {daysOff.map(({ date, name, onWeekend }) => (
          <Box
            component="li"
            key={date}
            sx={{
              display: 'grid',
              gridTemplateColumns: '104px 1fr',
              py: 0.5,
              borderTop: 1,
              borderColor: 'divider',
              color: onWeekend ? 'text.secondary' : undefined,
            }}
          >
            <time dateTime={date}>{new Date(date).toLocaleDateString(undefined, DAY)}</time>
            <span>
              {name}
              {onWeekend && ' (on a weekend)'}
            </span>
          </Box>
        ))}
      </Box>
    </>
  );
}

function Credit(): ReactElement {
  return (
    <Box sx={NOTE}>
      Public holidays are from{' '}
      <Link href="https://github.com/commenthol/date-holidays" target="_blank" rel="noreferrer">
        date-holidays
      </Link>
      , under{' '}
      <Link href="https://creativecommons.org/licenses/by-sa/4.0/" target="_blank" rel="noreferrer">
        CC BY-SA 4.0
      </Link>
      . Check them, and add any that is missing as a day of your own.
    </Box>
  );
}

interface Props {
  /** `null` while a form holds something that is no calendar. */
  calendar: Omit<CalendarDefinition, 'name'> | null;
}

/** A year's days off, as the server works them out. */
export function DaysOff({ calendar }: Props): ReactElement {
  const { previewCalendar } = useActions();
  const [year, setYear] = useState(() => new Date().getFullYear());
  const query = useQuery({
    queryKey: ['calendar-preview', calendar, year],
    queryFn: () => previewCalendar({ ...calendar, year }),
    enabled: calendar !== null,
  });
  const { first, last } = CALENDAR_YEARS;
  return (
    <Box
      component="section"
      aria-label="Days off"
      sx={{ display: 'grid', gap: 1, alignContent: 'start' }}
    >
      <Box sx={{ display: 'flex', alignItems: 'center' }}>
        <Typography variant="h3" sx={{ flex: 1 }}>
          Days off in {year}
        </Typography>
        <IconAction label="Previous year" onClick={() => setYear(Math.max(year - 1, first))}>
          <ChevronLeft />
        </IconAction>
        <IconAction label="Next year" onClick={() => setYear(Math.min(year + 1, last))}>
          <ChevronRight />
        </IconAction>
      </Box>
      {calendar ? (
        <Loaded query={query}>{(preview) => <Days {...preview} />}</Loaded>
      ) : (
        <Box sx={NOTE}>They are shown once the weekend and your own days can be read.</Box>
      )}
      {calendar?.country && <Credit />}
    </Box>
  );
}
