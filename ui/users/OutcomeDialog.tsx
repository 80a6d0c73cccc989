import { Alert, Box, Button } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { useGetList } from 'react-admin';
import type { AutoMailReport, RecipientRemoval } from '../../contracts/auto-mail.ts';
import type { User } from '../../contracts/users.ts';
import { useActions } from '../api/data-provider.ts';
import { refreshAll } from '../api/query-client.ts';
import { formatCount } from '../components/format.ts';
import { Modal } from '../components/Modal.tsx';
import { ErrorState } from '../components/States.tsx';
import { HandOver, personOf, useReportsInCare } from '../leavers/HandOver.tsx';
import { HandOverGuard } from '../leavers/HandOverGuard.tsx';

const NOT_CHANGED_SHOWN = 50;

function describe(address: string, { changed, paused }: RecipientRemoval): string {
  const removed = `${address} was taken off ${formatCount(new Set([...changed, ...paused]).size, 'schedule')}.`;
  if (paused.length === 0) return removed;
  return `${removed} ${formatCount(paused.length, 'report was', 'reports were')} paused, having no other recipient.`;
}

function ReportNames({ names, total }: { names: string[]; total: number }): ReactElement {
  const more = total - names.length;
  return (
    <Box component="ul" sx={{ my: 1, pl: 2.5, overflowWrap: 'anywhere' }}>
      {names.map((name, index) => (
        <li key={index}>{name}</li>
      ))}
      {more > 0 && <li>and {more} more</li>}
    </Box>
  );
}

/** The reports whose recipients no edit can decide. */
function NotChanged({ address, names }: { address: string; names: string[] }): ReactElement {
  return (
    <Alert severity="warning">
      Mail to a group no longer reaches this account. Mail to recipients from the data still goes to{' '}
      {address} if the data holds that address.{' '}
      {formatCount(names.length, 'report takes its', 'reports take their')} recipients from groups
      or from the data:
      <ReportNames names={names.slice(0, NOT_CHANGED_SHOWN)} total={names.length} />
    </Alert>
  );
}

/** Offers to stop the scheduled mail of someone who can no longer sign in. */
function ScheduleOffer({ address }: { address: string }): ReactNode {
  const { removeFromSchedules } = useActions();
  const reports = useGetList<AutoMailReport>('auto-mail', {
    filter: { recipient: address },
    sort: { field: 'createdAt', order: 'ASC' },
    pagination: { page: 1, perPage: 5 },
  });
  const removal = useMutation({
    mutationFn: () => removeFromSchedules(address),
    onSuccess: refreshAll,
  });

  if (removal.data) {
    const { notChanged } = removal.data;
    return (
      <>
        <Alert severity="success">{describe(address, removal.data)}</Alert>
        {notChanged.length > 0 && <NotChanged address={address} names={notChanged} />}
      </>
    );
  }
  if (reports.error) return <ErrorState error={reports.error} onRetry={reports.refetch} />;
  if (!reports.data?.length) return null;
  const { total = 0 } = reports;
  return (
    <Alert severity="warning">
      {address} is still a recipient of {formatCount(total, 'scheduled report')}:
      <ReportNames names={reports.data.map(({ name }) => name)} total={total} />
      {removal.error && <Box sx={{ mb: 1, color: 'error.main' }}>{removal.error.message}</Box>}
      <Button
        size="small"
        variant="outlined"
        loading={removal.isPending}
        onClick={() => removal.mutate()}
      >
        Remove from Schedules
      </Button>
    </Alert>
  );
}

/** What is left of someone who was just deactivated or deleted: their reports, and their mail. */
export function LeftBehind({ user }: { user: User }): ReactElement {
  return (
    <>
      <HandOver person={personOf(user)} />
      <ScheduleOffer address={user.email} />
    </>
  );
}

export interface Outcome {
  title: 'Success' | 'Error';
  message: string;
  /** A user who was just deactivated or deleted. */
  leaver?: User;
  /** A user who was an admin until now. */
  demoted?: User;
}

export interface UserDialogProps {
  onOutcome: (outcome: Outcome) => void;
  onClose: () => void;
}

type OutcomeProps = Outcome & { onClose: () => void };

function OutcomeModal(props: OutcomeProps): ReactElement {
  const { title, message, leaver, demoted, onClose } = props;
  const hasReports = Boolean(useReportsInCare((leaver ?? demoted)?.id).data?.total);
  const ok = (
    <Button variant="contained" autoFocus onClick={onClose}>
      OK
    </Button>
  );
  return (
    <Modal title={title} size={hasReports ? 'sm' : 'xs'} onClose={onClose} actions={ok}>
      <Alert severity={title === 'Error' ? 'error' : 'success'}>{message}</Alert>
      {leaver && <LeftBehind user={leaver} />}
      {demoted && <HandOver person={personOf(demoted)} />}
    </Modal>
  );
}

export function OutcomeDialog(props: OutcomeProps): ReactElement {
  return (
    <HandOverGuard onClose={props.onClose}>
      {(close) => <OutcomeModal {...props} onClose={close} />}
    </HandOverGuard>
  );
}
