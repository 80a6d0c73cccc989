import type { ReactElement } from 'react';
import { useDelete, useNotify } from 'react-admin';
import type { InstantReport, ReportKind } from '../../../contracts/reports.ts';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { RESOURCES } from '../kinds.ts';

interface Props {
  kind: ReportKind;
  report: InstantReport;
  onClose: () => void;
}

export function DeleteDialog({ kind, report, onClose }: Props): ReactElement {
  const notify = useNotify();
  const [deleteOne] = useDelete(RESOURCES[kind], {}, { returnPromise: true });
  async function remove(reason?: string): Promise<void> {
    await deleteOne(RESOURCES[kind], { id: report.id, meta: { reason } });
    notify('Report deleted successfully!', { type: 'success' });
  }
  return (
    <ConfirmDialog
      destructive
      askReason
      title={`Delete ${report.name}`}
      message="Are you sure you want to delete this report? This action cannot be undone."
      confirmLabel="Delete"
      onConfirm={remove}
      onClose={onClose}
    />
  );
}
