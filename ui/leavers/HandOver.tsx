import { Alert, Box, Card, Stack, Typography } from '@mui/material';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useDataProvider, useGetOne } from 'react-admin';
import { type HandedOver, handOver, type ReportInCare } from '../../contracts/leavers.ts';
import { MAX_PAGE_SIZE } from '../../contracts/limits.ts';
import { fullName, type User } from '../../contracts/users.ts';
import { useActions } from '../api/data-provider.ts';
import { refreshAll } from '../api/query-client.ts';
import {
  CheckedForm,
  FormProblem,
  SubmitButton,
  useCheckedForm,
} from '../components/CheckedForm.tsx';
import { formatCount, formatNumber, formatSome } from '../components/format.ts';
import { Rows } from '../components/Rows.tsx';
import { ErrorState, LoadingState } from '../components/States.tsx';
import { UserInput } from '../grants/pickers.tsx';
import { KeepNewOwner } from './HandOverGuard.tsx';
import { ReportInCareRow } from './ReportInCareRow.tsx';

export interface Person {
  id: string;
  userName: string;
  username: string;
}

export function personOf(user: User): Person {
  return { id: user.id, userName: fullName(user), username: user.username };
}

interface Handed extends HandedOver {
  toUserId: string;
}

function Outcome({ toUserId, reports }: Handed): ReactElement {
  const { data: user } = useGetOne<User>('users', { id: toUserId });
  const heir = user ? fullName(user) : toUserId;
  const closed = reports.filter(({ canEdit }) => !canEdit).map(({ name }) => name);
  if (reports.length === 0)
    return <Alert severity="info">Nothing was handed over: none of it was still theirs.</Alert>;
  return (
    <Alert severity={closed.length > 0 ? 'warning' : 'success'}>
      {formatCount(reports.length, 'report was', 'reports were')} handed over to {heir}.
      {closed.length > 0 &&
        ` ${heir} cannot edit ${formatSome(closed, 10)}, since a hand-over grants nothing. ` +
          'Give them access with Share.'}
    </Alert>
  );
}

interface FormProps {
  from: Person;
  reports: ReportInCare[];
  sentTo: string | undefined;
  onHanded: (handed: Handed) => void;
}

function HandOverForm({ from, reports, sentTo, onHanded }: FormProps): ReactElement {
  const actions = useActions();
  const form = useCheckedForm({
    schema: handOver,
    defaultValues: { toUserId: null },
    async onSubmit({ toUserId }) {
      const reportIds = reports.map(({ id }) => id);
      onHanded({ toUserId, ...(await actions.handOver(from.id, { toUserId, reportIds })) });
      refreshAll();
    },
  });
  return (
    <CheckedForm form={form}>
      <FormProblem problem={form.problem} sx={{ mb: 1.5 }} />
      <Stack direction="row" sx={{ alignItems: 'flex-start' }}>
        <Box sx={{ flex: '1 1 200px' }}>
          <UserInput source="toUserId" label="New Owner" among={{ isActive: true }} />
        </Box>
        <SubmitButton label="Hand Over" variant="outlined" sx={{ mt: 3.125 }} />
      </Stack>
      <KeepNewOwner sentTo={sentTo} />
    </CheckedForm>
  );
}

interface Props {
  person: Person;
  /** Also lists the reports that they may still edit. */
  withEditable?: boolean;
  /** Says that it is loading, or that there is nothing. Otherwise it shows only what there is. */
  isAsked?: boolean;
}

/** As many as one hand-over takes. Without a user it asks nothing. */
export function useReportsInCare(
  userId: string | undefined,
  withEditable = false,
): UseQueryResult<{ data: ReportInCare[]; total?: number }> {
  const dataProvider = useDataProvider();
  return useQuery({
    queryKey: ['reports-in-care', userId, withEditable],
    queryFn: () =>
      dataProvider.getList<ReportInCare>(`users/${userId}/reports`, {
        filter: withEditable ? {} : { canEdit: false },
        pagination: { page: 1, perPage: MAX_PAGE_SIZE },
      }),
    enabled: userId !== undefined,
    gcTime: 0,
  });
}

/** Lists the reports in someone's care, and hands over exactly those that it shows. */
export function HandOver(props: Props): ReactNode {
  const { person, withEditable, isAsked } = props;
  const { data: found, error, refetch } = useReportsInCare(person.id, withEditable);
  const [handed, setHanded] = useState<Handed | null>(null);
  if (!found && error) return <ErrorState error={error} onRetry={refetch} />;
  if (!found) return isAsked && <LoadingState />;

  const { data: reports, total = 0 } = found;
  const outcome = handed && <Outcome {...handed} />;
  if (reports.length === 0) {
    const nothing = <Typography>{person.userName} has nothing to hand over.</Typography>;
    return outcome ?? (isAsked && nothing);
  }
  return (
    <Stack component="section" aria-label={`Reports of ${person.userName}`} spacing={1.5}>
      {outcome}
      <Typography variant="body2" sx={{ overflowWrap: 'anywhere' }}>
        <strong>{person.userName}</strong> ({person.username}) answers for{' '}
        {formatCount(total, 'report')}
        {!withEditable && ' that they cannot edit'}.
        {reports.some(({ sender, isActive }) => sender && isActive) &&
          ' A schedule goes on until it is paused.'}
        {total > reports.length && ` These are the first ${formatNumber(reports.length)}.`}
      </Typography>
      <Card>
        <Rows>
          {reports.map((report) => (
            <ReportInCareRow key={report.id} report={report} />
          ))}
        </Rows>
      </Card>
      <div>
        <HandOverForm
          from={person}
          reports={reports}
          sentTo={handed?.toUserId}
          onHanded={setHanded}
        />
      </div>
    </Stack>
  );
}
