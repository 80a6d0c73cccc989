import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { nextSlots, scheduleFields } from '../../../../contracts/schedule.ts';
import { formatDateTime } from '../../../components/format.ts';
import { TwoLines } from '../../../components/TwoLines.tsx';
import { formatPeriod } from '../../range/period.ts';

const FIELDS = scheduleFields.keyof().options;

/** When the schedule in the form would fire, by the same arithmetic as the scheduler's. */
export function NextRuns(): ReactNode {
  const values: unknown[] = useWatch({ name: FIELDS });
  const typed = Object.fromEntries(FIELDS.map((field, index) => [field, values[index]]));
  const schedule = scheduleFields.safeParse(typed).data;
  if (!schedule) return null;
  return (
    <Box
      sx={{
        p: 1.5,
        borderRadius: 1,
        bgcolor: 'background.subtle',
        border: 1,
        borderColor: 'divider',
      }}
    >
      <Box aria-hidden sx={{ mb: 0.75, typography: 'caption', color: 'text.secondary' }}>
        Next runs
      </Box>
      <Box
        component="ol"
        aria-label="Next runs"
        sx={{
          m: 0,
          p: 0,
          listStyle: 'none',
          display: 'grid',
          gap: 1,
          gridAutoFlow: { sm: 'column' },
        }}
      >
        {nextSlots(schedule, new Date().toISOString(), 3).map((slot) => (
          <li key={slot.startDate}>
            <TwoLines
              main={formatDateTime(slot.at, schedule.timeZone)}
              note={`Covers ${formatPeriod(slot)}`}
            />
          </li>
        ))}
      </Box>
    </Box>
  );
}
