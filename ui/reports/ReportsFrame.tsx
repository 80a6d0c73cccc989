import Add from '@mui/icons-material/Add';
import { Button, Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { useLocation, useSearchParams } from 'react-router';
import { reportDefinition, type ReportKind } from '../../contracts/reports.ts';
import { useConfig } from '../api/hooks.ts';
import { PageHeader, RouteTabs } from '../components/PageHeader.tsx';
import { NewFolderButton } from '../folders/FolderActions.tsx';
import { useMayCreateReports } from '../folders/useAuthoring.ts';
import { AutoMailDialog } from './auto-mail/AutoMailDialog.tsx';
import { OutboxNotice } from './auto-mail/OutboxNotice.tsx';
import { blankDefinition, scheduled } from './form/draft.ts';
import { InstantReportDialog } from './instant/InstantReportDialog.tsx';
import { RESOURCES } from './kinds.ts';

const PAGES = {
  auto_mail: {
    title: 'Auto Mail Reports',
    subtitle: 'Queries that are mailed on a schedule, for the period that just ended.',
    history: { to: '/auto-mail/deliveries', label: 'Delivery History' },
  },
  instant_report: {
    title: 'Instant Reports',
    subtitle: 'Open a report, choose what it covers, and take it away as CSV, Excel or PDF.',
    history: { to: '/instant-reports/executions', label: 'Execution History' },
  },
};

function CreateDialog({ kind, onClose }: { kind: ReportKind; onClose: () => void }): ReactNode {
  const config = useConfig();
  // "Schedule by Mail" hands an instant report over in the history entry.
  const handedOver = reportDefinition.safeParse(useLocation().state).data;
  if (!config) return null;
  const blank = blankDefinition(config.timeZone);
  if (kind === 'instant_report') return <InstantReportDialog initial={blank} onClose={onClose} />;
  return <AutoMailDialog initial={scheduled(handedOver ?? blank)} onClose={onClose} />;
}

/** Like `CreateAction`, but for authors too, whom only the server can tell from other users. */
function CreateReport({ kind }: { kind: ReportKind }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const others = [...search].filter(([name]) => name !== 'create');
  const open = (): void => setSearch([...others, ['create', '1']], { replace: true });
  const close = (): void => setSearch(others, { replace: true });
  if (!useMayCreateReports()) return null;
  return (
    <>
      <Button variant="contained" startIcon={<Add />} onClick={open}>
        Create Report
      </Button>
      {search.has('create') && <CreateDialog kind={kind} onClose={close} />}
    </>
  );
}

interface Props {
  kind: ReportKind;
  /** The page lists the reports themselves, and not their history. */
  hasFolders?: boolean;
  children: ReactNode;
}

/** What a kind of report and its history have in common: the heading, the tabs and Create Report. */
export function ReportsFrame({ kind, hasFolders, children }: Props): ReactElement {
  const { title, subtitle, history } = PAGES[kind];
  const resource = RESOURCES[kind];
  const actions = (
    <>
      {hasFolders && <NewFolderButton />}
      <CreateReport kind={kind} />
    </>
  );
  return (
    <>
      <PageHeader title={title} subtitle={subtitle} actions={actions} />
      <RouteTabs label="Sections" tabs={[{ to: `/${resource}`, label: 'Reports' }, history]} />
      <Stack spacing={2} useFlexGap>
        {kind === 'auto_mail' && <OutboxNotice />}
        {children}
      </Stack>
    </>
  );
}
