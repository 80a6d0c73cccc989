import { Box, Card } from '@mui/material';
import { type ComponentType, type ReactElement, type ReactNode, useState } from 'react';
import type { InstantReport, ReportKind } from '../../contracts/reports.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { PER_PAGE, useLayout } from '../catalogue/LayoutSwitcher.tsx';
import { ReportFilters } from '../catalogue/ReportFilters.tsx';
import { UNCHOSEN } from '../catalogue/SortMenu.tsx';
import { EmptyView } from '../catalogue/ViewSwitcher.tsx';
import { DeleteDialog } from '../components/record-dialogs.tsx';
import { EmptyState } from '../components/States.tsx';
import { EmptyFolder } from '../folders/EmptyFolder.tsx';
import { FiledList } from '../folders/FiledList.tsx';
import { useMayCreateReports } from '../folders/useAuthoring.ts';
import { ListContent } from '../lists/PagedList.tsx';
import { useOpenEditor } from './editor/open-editor.ts';
import { needsEditor } from './form/draft.ts';
import type { ReportFormProps } from './form/ReportDialog.tsx';
import { RESOURCES } from './kinds.ts';
import type { CardDialog, CardProps } from './report-parts.tsx';
import { VersionsDialog } from './versions/VersionsDialog.tsx';

const GRID = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: 'repeat(auto-fill, minmax(min(100%, 340px), 1fr))',
};
const ROWS = { m: 0, p: 0, '& > li + li': { borderTop: 1, borderColor: 'divider' } };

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

/** The reports of one kind that the user may see, as cards or rows, and the dialogs that they open. */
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

  const [layout] = useLayout();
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
  const noMatch = nothing('No reports match', 'Try other words, or another filter.');
  return (
    <FiledList
      type={kind}
      filters={<ReportFilters />}
      sort={UNCHOSEN}
      perPage={PER_PAGE[layout]}
      queryOptions={{ refetchInterval: LIVE_REFRESH_MS }}
    >
      <ListContent<Report>
        empty={<EmptyFolder otherwise={none} />}
        noMatch={<EmptyView otherwise={noMatch} />}
      >
        {(reports) => {
          const items = reports.map((report) => (
            <KindCard
              key={report.id}
              report={report}
              layout={layout}
              onOpen={(dialog) => openFor(report, dialog)}
            />
          ));
          if (layout === 'cards') return <Box sx={GRID}>{items}</Box>;
          return (
            <Card component="ul" aria-label="Reports" sx={ROWS}>
              {items}
            </Card>
          );
        }}
      </ListContent>
      {open && dialogsFor(open.report)[open.dialog]}
    </FiledList>
  );
}
