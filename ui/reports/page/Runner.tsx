import { Alert, AlertTitle, Card } from '@mui/material';
import {
  type ReactElement,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { type Control, useWatch } from 'react-hook-form';
import { useLocation } from 'react-router';
import type { Execution } from '../../../contracts/executions.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { useCheckedForm } from '../../components/CheckedForm.tsx';
import { EmptyState, LoadingState } from '../../components/States.tsx';
import { datesOf } from '../runs/presets.ts';
import { type ExecuteBody, requestOf, type RunForm, runSchema } from '../runs/run-form.ts';
import { reportAddress } from './address.ts';
import { Controls } from './Controls.tsx';
import { CurrentRun } from './CurrentRun.tsx';
import { isRunOf } from './is-run-of.ts';
import { type Asked, readAddress } from './read-address.ts';
import { useShownRun, useShowRun } from './shown-run.ts';
import type { StartRun } from './useStartRun.ts';

const SHOWN_PROBLEMS = 5;

function NotRun({ asked: { problems, missing } }: { asked: Asked }): ReactElement {
  if (problems.length > 0) {
    return (
      <Alert severity="error" sx={{ overflowWrap: 'anywhere' }}>
        <AlertTitle>This link cannot be run as it is</AlertTitle>
        {problems.slice(0, SHOWN_PROBLEMS).map((problem) => (
          <div key={problem}>{problem}</div>
        ))}
        Check the values above, then press Run.
      </Alert>
    );
  }
  const needed = new Intl.ListFormat('en').format(missing);
  return (
    <Card>
      <EmptyState
        title={needed ? `Choose ${needed}, then press Run` : 'The report has not run'}
        description="The result will be shown here."
      />
    </Card>
  );
}

interface OutdatedProps {
  report: InstantReport;
  run: Execution;
  control: Control<RunForm> | undefined;
}

/** Keeps a result from passing for that of the values in the controls. */
function Outdated({ report, run, control }: OutdatedProps): ReactNode {
  const { user } = useCurrentUser();
  const form = useWatch({ control }) as RunForm;
  const asUserId = form.asUserId === user.id ? null : form.asUserId;
  if (isRunOf(run, { ...form, asUserId }, report)) return null;
  return (
    <Alert severity="warning" role="status">
      This result is not for the values above. Press Run to update it.
    </Alert>
  );
}

export interface RunnerHandle {
  /** Whether the controls hold values that the address does not have yet. */
  hasUnrunChanges: () => boolean;
}

interface Props {
  ref: Ref<RunnerHandle>;
  report: InstantReport;
  start: StartRun;
}

/** The controls and the run, for one visit. It runs at once if the address has all that it needs. */
export function Runner({ ref, report, start }: Props): ReactElement {
  const location = useLocation();
  const shown = useShownRun();
  const showRun = useShowRun(report);
  const [asked] = useState(() => readAddress(location, report));
  const isWhole = asked.problems.length === 0 && asked.missing.length === 0;
  const [isOpening, setOpening] = useState(isWhole && !shown);
  const isHere = useRef(true);
  const addressOf = (values?: RunForm): string => reportAddress(report.id, values);
  const lastRun = useRef<string>(undefined);

  const form = useCheckedForm<RunForm, ExecuteBody>({
    defaultValues: { ...asked.form, asUserId: shown?.asUserId ?? null },
    schema: runSchema(report),
    toInput: (values) => requestOf(report, values),
    async onSubmit(body, values) {
      const { period } = values;
      // The days of a preset move on while the page stays open.
      if (period) {
        const { startDate, endDate } = datesOf(period, report.timeZone);
        form.props.formControl?.setValue('startDate', startDate);
        form.props.formControl?.setValue('endDate', endDate);
      }
      const run = await start(body, shown?.id);
      lastRun.current = addressOf(values);
      if (isHere.current) showRun(run, { period, isOpening });
    },
  });

  useImperativeHandle(ref, () => ({
    hasUnrunChanges: () =>
      addressOf(form.props.formControl?.getValues()) !== (lastRun.current ?? addressOf(asked.form)),
  }));

  const open = useEffectEvent(async () => {
    window.scrollTo(0, 0);
    await form.props.formControl?.handleSubmit(form.save)();
    setOpening(false);
  });
  useEffect(() => {
    if (isOpening) void open();
  }, [isOpening]);
  useEffect(() => {
    isHere.current = true;
    return () => void (isHere.current = false);
  }, []);

  const isStarting = isOpening || form.isSubmitting;
  const control = form.props.formControl?.control;
  return (
    <>
      <Controls report={report} form={form} />
      {asked.hasIdlePeriod && (
        <Alert severity="info">
          This report uses no dates, so the link's period does not apply.
        </Alert>
      )}
      {isStarting && <LoadingState />}
      {!isStarting && shown && (
        <CurrentRun
          key={shown.id}
          {...{ report, shown }}
          notice={(run) => <Outdated {...{ report, run, control }} />}
          onRunAgain={form.submit}
        />
      )}
      {!isStarting && !shown && <NotRun asked={asked} />}
    </>
  );
}
