import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { autoMailDefinition } from '../../../contracts/auto-mail.ts';
import {
  editInput,
  type InstantReport,
  type InstantReportVersion,
  reportDefinition,
  type ReportKind,
} from '../../../contracts/reports.ts';
import { useSave } from '../../api/useSave.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { ReasonInput } from '../form/CommonInputs.tsx';
import { useDataSources } from '../form/useDataSources.ts';
import { RESOURCES } from '../kinds.ts';
import { changesBetween } from './changes.ts';
import { ChangeList } from './VersionEntry.tsx';

const DEFINITIONS = { instant_report: reportDefinition, auto_mail: autoMailDefinition };

interface Props {
  kind: ReportKind;
  report: InstantReport;
  entry: InstantReportVersion;
  onClose: () => void;
}

/** Saves an earlier definition as a new version. The lock is a permission, and stays as it is. */
export function RestoreDialog({ kind, report, entry, onClose }: Props): ReactElement {
  const notify = useNotify();
  const save = useSave(RESOURCES[kind], report);
  const restored = { ...DEFINITIONS[kind].parse(entry), locked: report.locked };
  const changes = changesBetween(report, restored, useDataSources());

  async function restore({ reason }: { reason?: string }): Promise<void> {
    await save({ ...restored, reason: reason || undefined });
    notify(`Version ${entry.version} restored.`, { type: 'success' });
  }

  return (
    <FormDialog
      title={`Restore Version ${entry.version}`}
      subtitle={report.name}
      size="md"
      submitLabel="Restore"
      schema={editInput}
      defaultValues={{ reason: `Restored version ${entry.version}` }}
      onSubmit={restore}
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
