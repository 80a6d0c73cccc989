import CalendarMonthOutlined from '@mui/icons-material/CalendarMonthOutlined';
import { Box, Button } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { Calendar } from '../../contracts/calendars.ts';
import { IconAction } from '../components/buttons.tsx';
import { formatCount } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { CreateAction, DeleteDialog, ViewDialog } from '../components/record-dialogs.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { DeliverySetupHeader } from '../layout/DeliverySetupHeader.tsx';
import { ListContent, PagedList } from '../lists/PagedList.tsx';
import { WEEKDAYS } from '../reports/auto-mail/schedule-wording.ts';
import { CalendarDialog } from './CalendarDialog.tsx';
import { DaysOff } from './DaysOff.tsx';
import { usePlaceName } from './places.ts';

const EMPTY = {
  icon: <CalendarMonthOutlined />,
  title: 'No calendars yet',
  description:
    "Without one, the working days are Monday to Friday. Add one with a country's public holidays and your own days off. Then choose it in a report's schedule.",
};

function useSummary(calendar: Calendar): string {
  const place = usePlaceName(calendar);
  const weekend = calendar.weekend.map((day) => WEEKDAYS[day - 1]?.name).join(', ');
  const { length } = calendar.holidays;
  const parts = [
    place || 'No public holidays',
    weekend ? `Weekend: ${weekend}` : 'No weekend',
    length > 0 && `${formatCount(length, 'day')} off of your own`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function CalendarRow({ calendar }: { calendar: Calendar }): ReactElement {
  const { id, name, weekend, country, region, holidays } = calendar;
  const [open, setOpen] = useState<'days' | 'edit' | 'delete' | null>(null);
  const close = (): void => setOpen(null);
  const summary = useSummary(calendar);
  return (
    <Row>
      <Box
        role="group"
        aria-label={name}
        sx={{
          display: 'flex',
          flex: 1,
          flexWrap: 'wrap',
          alignItems: 'center',
          gap: 1,
          minWidth: 0,
        }}
      >
        <Box sx={{ display: 'flex', flex: '1 1 240px', minWidth: 0 }}>
          <TwoLines main={name} note={summary} />
        </Box>
        <Button size="small" variant="outlined" onClick={() => setOpen('days')}>
          Days Off
        </Button>
        <div>
          <IconAction label="History" to={`/audit/history/calendar/${id}`} />
          <IconAction label="Edit" onClick={() => setOpen('edit')} />
          <IconAction label="Delete" onClick={() => setOpen('delete')} />
        </div>
      </Box>
      {open === 'days' && (
        <ViewDialog title={name} subtitle={summary} onClose={close}>
          <DaysOff calendar={{ weekend, country, region, holidays }} />
        </ViewDialog>
      )}
      {open === 'edit' && <CalendarDialog record={calendar} onClose={close} />}
      {open === 'delete' && (
        <DeleteDialog
          resource="calendars"
          id={id}
          success="Calendar deleted successfully!"
          title="Delete Calendar"
          message={`Are you sure you want to delete "${name}"?`}
          onClose={close}
        />
      )}
    </Row>
  );
}

export default function CalendarList(): ReactElement {
  const create = (
    <CreateAction
      resource="calendars"
      label="Add Calendar"
      dialog={(close) => <CalendarDialog onClose={close} />}
    />
  );
  return (
    <>
      <DeliverySetupHeader actions={create} />
      <PagedList resource="calendars" sort={{ field: 'name', order: 'ASC' }}>
        <Panel>
          <ListContent<Calendar> divided empty={EMPTY}>
            {(calendars) => (
              <Rows>
                {calendars.map((calendar) => (
                  <CalendarRow key={calendar.id} calendar={calendar} />
                ))}
              </Rows>
            )}
          </ListContent>
        </Panel>
      </PagedList>
    </>
  );
}
