import ExpandMore from '@mui/icons-material/ExpandMore';
import {
  Accordion,
  AccordionDetails,
  AccordionSummary,
  Box,
  Button,
  Typography,
} from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useGetOne, useListController } from 'react-admin';
import { autoMailDefinition } from '../../../contracts/auto-mail.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import {
  editInput,
  type InstantReport,
  type InstantReportVersion as Version,
  reportDefinition,
  type ReportKind,
} from '../../../contracts/reports.ts';
import { useSave } from '../../api/hooks.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { formatDateTime } from '../../components/format.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { ViewDialog } from '../../components/record-dialogs.tsx';
import { TwoLines } from '../../components/Rows.tsx';
import { Loaded } from '../../components/States.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { TextDiff } from '../../components/TextDiff.tsx';
import { listSettings, RowsPagination } from '../../lists/PagedList.tsx';
import { ReasonInput, useDataSources } from '../form/inputs.tsx';
import { RESOURCES } from '../kinds.ts';
import { changesBetween } from './changes.ts';
import type { Change } from './section-changes.ts';
import { useMailNames } from './useMailNames.ts';
import { useLinkedNames } from './useLinkedNames.ts';

const DEFINITIONS = { instant_report: reportDefinition, auto_mail: autoMailDefinition };

const MOST_NAMED = 6;

function summaryOf(changes: Change[]): string {
  const named = changes
    .slice(0, MOST_NAMED)
    .map(({ label }) => label)
    .join(', ');
  return changes.length > MOST_NAMED ? `${named} and ${changes.length - MOST_NAMED} more` : named;
}

function ChangeList({ changes }: { changes: Change[] }): ReactElement[] {
  return changes.map(({ label, before, after }, index) => (
    <div key={index}>
      <Box sx={{ mb: 0.5, fontSize: 13, fontWeight: 550 }}>{label}</Box>
      <TextDiff before={before} after={after} />
    </div>
  ));
}

interface EntryProps {
  entry: Version;
  changes: Change[];
  summary: string;
  isCurrent: boolean;
  onRestore?: () => void;
}

function VersionEntry(props: EntryProps): ReactElement {
  const { entry, changes, summary, isCurrent, onRestore } = props;
  return (
    <Accordion
      disableGutters
      variant="outlined"
      defaultExpanded={isCurrent}
      slotProps={{ transition: { unmountOnExit: true } }}
      sx={{ '&:not(:last-of-type)': { borderBottom: 0 }, '&::before': { display: 'none' } }}
    >
      <AccordionSummary
        id={`version-${entry.version}`}
        aria-controls={`version-${entry.version}-changes`}
        expandIcon={<ExpandMore fontSize="small" />}
        slotProps={{ content: { sx: { alignItems: 'center', gap: 1, mr: 1 } } }}
      >
        <TwoLines
          main={`Version ${entry.version}: ${summary}`}
          note={`${entry.changedBy}, ${formatDateTime(entry.changedAt)}`}
        />
        {isCurrent && <StatusChip status="current" />}
      </AccordionSummary>
      <AccordionDetails sx={{ display: 'grid', gap: 1.5, pt: 0 }}>
        {entry.reason && <Typography variant="body2">Reason: {entry.reason}</Typography>}
        <ChangeList changes={changes} />
        {onRestore && (
          <Button size="small" variant="outlined" onClick={onRestore} sx={{ justifySelf: 'start' }}>
            Restore Version {entry.version}
          </Button>
        )}
      </AccordionDetails>
    </Accordion>
  );
}

interface Props {
  kind: ReportKind;
  report: InstantReport;
  onClose: () => void;
}

type RestoreProps = Props & { entry: Version };

/**
 * Saves an earlier definition as a new version. The lock is a permission, and stays as it is. So
 * does the longest range, for someone who may not change it.
 */
function RestoreDialog({ kind, report, entry, onClose }: RestoreProps): ReactElement {
  const save = useSave(RESOURCES[kind], report);
  const { maxRangeDays } = useCurrentUser().may('changeGuardedReports') ? entry : report;
  const restored = { ...DEFINITIONS[kind].parse(entry), locked: report.locked, maxRangeDays };
  const linked = useLinkedNames([...report.sections, ...entry.sections]);
  const names = useMailNames(report);
  const changes = changesBetween(report, restored, useDataSources(), linked, names);
  return (
    <FormDialog
      title={`Restore Version ${entry.version}`}
      subtitle={report.name}
      size="md"
      submitLabel="Restore"
      schema={editInput}
      defaultValues={{ reason: `Restored version ${entry.version}` }}
      onSubmit={({ reason }) => save({ ...restored, reason: reason || undefined })}
      success={`Version ${entry.version} restored.`}
      onClose={onClose}
    >
      <Typography>
        {changes.length > 0
          ? 'These changes will be saved as a new version.'
          : 'The report already is as it was in this version.'}
      </Typography>
      <ChangeList changes={changes} />
      <ReasonInput />
    </FormDialog>
  );
}

export function VersionsDialog({ kind, report: opened, onClose }: Props): ReactElement {
  const report = useGetOne<InstantReport>(RESOURCES[kind], { id: opened.id }).data ?? opened;
  const list = useListController<Version>(
    listSettings({
      resource: `${RESOURCES[kind]}/${opened.id}/versions`,
      sort: { field: 'version', order: 'DESC' },
      perPage: MAX_PAGE_SIZE,
      disableSyncWithLocation: true,
    }),
  );
  const { total = 0 } = list;
  const sources = useDataSources();
  const linked = useLinkedNames(list.data?.flatMap(({ sections }) => sections) ?? []);
  const names = useMailNames(report);
  const [restoring, setRestoring] = useState<Version>();

  function show(entry: Version, index: number, all: Version[]): ReactElement {
    const rank = (list.page - 1) * list.perPage + index;
    const changes = changesBetween(all[index + 1], entry, sources, linked, names);
    return (
      <VersionEntry
        key={entry.id}
        entry={entry}
        changes={changes}
        summary={rank === total - 1 ? 'Created' : summaryOf(changes)}
        isCurrent={rank === 0}
        onRestore={rank > 0 && report.can.write ? () => setRestoring(entry) : undefined}
      />
    );
  }

  return (
    <ViewDialog title="Versions" subtitle={report.name} size="md" onClose={onClose}>
      <Loaded query={list}>{(versions) => <div>{versions.map(show)}</div>}</Loaded>
      <RowsPagination {...list} total={total} />
      {restoring && (
        <RestoreDialog
          kind={kind}
          report={report}
          entry={restoring}
          onClose={() => setRestoring(undefined)}
        />
      )}
    </ViewDialog>
  );
}
