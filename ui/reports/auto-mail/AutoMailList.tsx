import MailOutlined from '@mui/icons-material/MailOutlined';
import PlayArrowRounded from '@mui/icons-material/PlayArrowRounded';
import { Box, Button } from '@mui/material';
import { Fragment, type ReactElement, type ReactNode, Suspense } from 'react';
import { Link } from 'react-admin';
import { useNavigate } from 'react-router';
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import type { Delivery } from '../../../contracts/deliveries.ts';
import { isFromData } from '../../../contracts/splits.ts';
import { useActions } from '../../api/data-provider.ts';
import { useCommand } from '../../api/hooks.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { formatDateTime } from '../../components/format.ts';
import { onDemand } from '../../components/onDemand.tsx';
import { DELIVERIES } from '../../deliveries/deliveries.ts';
import { DeliveryChip } from '../../deliveries/DeliveryChip.tsx';
import { DeliveryOutcome } from '../../deliveries/DeliveryOutcome.tsx';
import { useSendNow } from '../../deliveries/useSendNow.tsx';
import type { CardProps } from '../report-parts.tsx';
import { ReportCard } from '../ReportCard.tsx';
import { ReportCards } from '../ReportCards.tsx';
import { ReportRow } from '../ReportRow.tsx';
import { ReportsFrame } from '../ReportsFrame.tsx';
import { useWatchedRuns } from '../runs/useWatchedRuns.ts';
import { ScheduleText } from '../schedule/ScheduleText.tsx';
import { useCalendarName } from '../schedule/useCalendars.ts';
import { describeConditions, describeRecipients } from './audience-wording.ts';
import { AutoMailDialog } from './AutoMailDialog.tsx';
import { useDestinationsLine } from './known-names.ts';
import { OpenDelivery } from './OpenDelivery.tsx';
import { RunNowDialog } from './RunNowDialog.tsx';
import { describeSchedule } from './schedule-wording.ts';

const RehearseDialog = onDemand(() => import('../../rehearsals/RehearseDialog.tsx'));

function deliveriesOf({ id }: AutoMailReport): string {
  return `/auto-mail/deliveries?reportId=${id}`;
}

function Summary({ report, news }: { report: AutoMailReport; news: ReactNode }): ReactElement {
  const { lastRun, lastStatus, nextRun, timeZone } = report;
  const lastDelivery = lastRun && (
    <>
      <Link to={deliveriesOf(report)} sx={{ mr: 1, fontWeight: 400 }}>
        {formatDateTime(lastRun, timeZone)}
      </Link>
      {lastStatus && <DeliveryChip of={{ ...report.lastDelivery, status: lastStatus }} />}
    </>
  );
  const noRun = report.isActive ? 'No day left in its calendar' : 'Paused';
  const rows: Record<string, ReactNode> = {
    Schedule: <ScheduleText schedule={report} />,
    Sends: describeConditions(report),
    Recipients: describeRecipients(report),
    Destinations: useDestinationsLine(report),
    Now: news,
    'Next run': nextRun ? formatDateTime(nextRun, timeZone) : noRun,
    'Last run': lastDelivery ?? 'Never',
  };
  return (
    <Box
      component="dl"
      sx={{
        m: 0,
        display: 'grid',
        gridTemplateColumns: 'auto 1fr',
        alignItems: 'baseline',
        gap: '6px 16px',
        typography: 'body2',
        '& dt': { color: 'text.secondary' },
        '& dd': { m: 0, overflowWrap: 'anywhere' },
      }}
    >
      {Object.entries(rows)
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </Box>
  );
}

/** The schedule, and whatever makes the report more than a mail to a list. */
function useRowNote(report: AutoMailReport): string {
  const isPlain = !report.burstColumn && report.mailGroups.length === 0;
  const parts = [
    describeSchedule(report, useCalendarName(report.calendarId)),
    !isPlain && describeRecipients(report),
    useDestinationsLine(report),
    describeConditions(report),
  ];
  return parts.filter(Boolean).join(' · ');
}

function AutoMailCard({ report, layout, onOpen }: CardProps<AutoMailReport>): ReactElement {
  const { id, isActive, can, openDelivery } = report;
  const navigate = useNavigate();
  const { setAutoMailActive } = useActions();
  const toggle = useCommand(() => setAutoMailActive(id, !isActive));
  const canRun = isActive && can.execute;
  const isAdmin = useCurrentUser().may('seeSplitDeliveries');
  const canRehearse = can.execute && (isAdmin || !report.burstColumn);
  const canTest = can.execute && (isAdmin || !isFromData(report));
  const note = useRowNote(report);
  const toggleLabel = isActive ? 'Pause' : 'Activate';
  const sendNow = useSendNow();
  const news = openDelivery && (
    <OpenDelivery
      report={report}
      onSendNow={() => sendNow.open({ ...openDelivery, reportId: id })}
    />
  );

  const actions = (canRun || can.write) && (
    <>
      {canRun && (
        <Button
          size="small"
          variant="contained"
          startIcon={<PlayArrowRounded />}
          onClick={() => onOpen('run')}
        >
          Run Now
        </Button>
      )}
      {can.write && (
        <Button size="small" variant="outlined" onClick={() => toggle.run()}>
          {toggleLabel}
        </Button>
      )}
    </>
  );
  const menu = [
    { label: 'Deliveries', onChoose: () => navigate(deliveriesOf(report)) },
    { label: 'Rehearse', when: canRehearse, onChoose: () => onOpen('rehearse') },
    { label: 'Send a Test to Me', when: canTest, onChoose: () => onOpen('test') },
  ];
  const item = { kind: 'auto_mail', report, onOpen } as const;
  if (layout === 'list') {
    return (
      <>
        <ReportRow
          {...item}
          menu={[{ label: toggleLabel, when: can.write, onChoose: () => toggle.run() }, ...menu]}
          run={{ label: 'Run Now', when: canRun, onChoose: () => onOpen('run') }}
          note={note}
          news={news}
        />
        {sendNow.dialog}
      </>
    );
  }
  return (
    <>
      <ReportCard {...item} actions={actions} menu={menu}>
        <Summary report={report} news={news} />
      </ReportCard>
      {sendNow.dialog}
    </>
  );
}

export default function AutoMailList(): ReactElement {
  const runs = useWatchedRuns<Delivery>(DELIVERIES);
  return (
    <ReportsFrame hasFolders kind="auto_mail">
      {runs.ended.map((run) => (
        <DeliveryOutcome key={run.id} delivery={run} onClose={() => runs.forget(run)} />
      ))}
      <ReportCards<AutoMailReport>
        kind="auto_mail"
        icon={<MailOutlined />}
        invitation="Create a report to have a query's rows mailed every hour, day, week, month or quarter."
        card={AutoMailCard}
        form={AutoMailDialog}
        runDialogs={(shown) => ({
          run: <RunNowDialog {...shown} action="run" onStarted={runs.watch} />,
          test: <RunNowDialog {...shown} action="test" onStarted={runs.watch} />,
          rehearse: (
            <Suspense>
              <RehearseDialog {...shown} />
            </Suspense>
          ),
        })}
      />
    </ReportsFrame>
  );
}
