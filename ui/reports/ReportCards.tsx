import { Box, Card } from '@mui/material';
import { type ComponentType, type ReactElement, type ReactNode, useState } from 'react';
import { SortButton } from 'react-admin';
import type { InstantReport, ReportKind } from '../../contracts/reports.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { DeleteDialog } from '../components/record-dialogs.tsx';
import { EmptyState } from '../components/States.tsx';
import { EmptyFolder } from '../folders/EmptyFolder.tsx';
import { FiledList } from '../folders/FiledList.tsx';
import { useMayCreateReports } from '../folders/useAuthoring.ts';
import { FilterBar, PresetFilter, SearchFilter } from '../lists/filters.tsx';
import { ListContent } from '../lists/PagedList.tsx';
import { useOpenEditor } from './editor/open-editor.ts';
import { needsEditor } from './form/draft.ts';
import type { ReportFormProps } from './form/ReportDialog.tsx';
import { RESOURCES } from './kinds.ts';
import type { CardDialog, CardProps } from './ReportCard.tsx';
import { VersionsDialog } from './versions/VersionsDialog.tsx';

const STATES = { 'Active only': { isActive: true }, 'Inactive only': { isActive: false } };
const SORTS = ['createdAt', 'updatedAt', 'name'];
const GRID = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: 'repeat(auto-fill, minmax(min(100%, 340px), 1fr))',
};

type Dialogs = Partial<Record<CardDialog, ReactNode>>;

function copyOf<Report extends InstantReport>(report: Report): Report {
  return { ...report, name: `${report.name} (copy)` };
}

interface Props<Report> {
  kind: ReportKind;
  icon: ReactNode;
  /** Tells those who may create one what the first report would be for. */
  invitation: string;
  card: ComponentType<CardProps<Report>>;
  /** The dialog that edits or duplicates a report. */
  form: ComponentType<ReportFormProps<Report>>;
  /** The dialogs that start a report of this kind. */
  runDialogs: (shown: { report: Report; onClose: () => void }) => Dialogs;
}

/** The reports of one kind that the user may see, newest first, and the dialogs that they open. */
export function ReportCards<Report extends InstantReport>(props: Props<Report>): ReactElement {
  const { kind, icon, invitation, card: KindCard, form: Form, runDialogs } = props;
  // A dialog is held here, since its card can leave the list while it is open.
  const [open, setOpen] = useState<{ dialog: CardDialog; report: Report }>();
  const onClose = (): void => setOpen(undefined);
  const dialogsFor = (report: Report): Dialogs => ({
    ...runDialogs({ report, onClose }),
    edit: <Form initial={report} editing={report} onClose={onClose} />,
    duplicate: <Form initial={copyOf(report)} onClose={onClose} />,
    delete: (
      <DeleteDialog
        askReason
        resource={RESOURCES[kind]}
        id={report.id}
        title={`Delete ${report.name}`}
        message="Are you sure you want to delete this report? This action cannot be undone."
        success="Report deleted successfully!"
        onClose={onClose}
      />
    ),
    versions: <VersionsDialog kind={kind} report={report} onClose={onClose} />,
  });

  const openEditor = useOpenEditor(kind);
  function openFor(report: Report, dialog: CardDialog): void {
    if (dialog === 'edit' && needsEditor(report)) openEditor({ id: report.id });
    else if (dialog === 'duplicate' && needsEditor(report)) openEditor({ draft: copyOf(report) });
    else setOpen({ dialog, report });
  }

  const mayCreate = useMayCreateReports();
  const nothing = (title: string, description: string): ReactElement => (
    <Card>
      <EmptyState icon={icon} title={title} description={description} />
    </Card>
  );
  const none = nothing(
    'No reports yet',
    mayCreate ? invitation : 'Ask an administrator for access to a report.',
  );
  const filters = (
    <FilterBar bare>
      <SearchFilter label="Search reports" />
      <PresetFilter label="Show" all="All reports" presets={STATES} />
      <SortButton fields={SORTS} sx={{ ml: 'auto' }} />
    </FilterBar>
  );
  return (
    <FiledList
      type={kind}
      filters={filters}
      sort={{ field: 'createdAt', order: 'DESC' }}
      perPage={12}
      queryOptions={{ refetchInterval: LIVE_REFRESH_MS }}
    >
      <ListContent<Report>
        empty={<EmptyFolder otherwise={none} />}
        noMatch={nothing('No reports match', 'Try other words, or another filter.')}
      >
        {(reports) => (
          <Box sx={GRID}>
            {reports.map((report) => (
              <KindCard
                key={report.id}
                report={report}
                onOpen={(dialog) => openFor(report, dialog)}
              />
            ))}
          </Box>
        )}
      </ListContent>
      {open && dialogsFor(open.report)[open.dialog]}
    </FiledList>
  );
}
