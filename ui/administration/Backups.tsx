import { Alert } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { Backup } from '../../contracts/backups.ts';
import { useActions } from '../api/data-provider.ts';
import { DownloadButton, IconAction } from '../components/buttons.tsx';
import { formatBytes, formatDateTime } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { DeleteDialog } from '../components/record-dialogs.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { ListContent, PagedList } from '../lists/PagedList.tsx';

function BackupRow({ backup }: { backup: Backup }): ReactElement {
  const { downloadBackup } = useActions();
  const [isDeleting, setDeleting] = useState(false);
  const facts = [
    formatBytes(backup.bytes),
    `by ${backup.createdBy}`,
    backup.includesWarehouse ? 'with the embedded warehouse' : 'without the warehouse',
    !backup.downloadUrl && 'not kept on this server',
  ];
  return (
    <Row>
      <TwoLines main={formatDateTime(backup.createdAt)} note={facts.filter(Boolean).join(' · ')} />
      {backup.downloadUrl && (
        <>
          <DownloadButton path={backup.downloadUrl} start={() => downloadBackup(backup.id)}>
            Download
          </DownloadButton>
          <IconAction label="Delete" onClick={() => setDeleting(true)} />
        </>
      )}
      {isDeleting && (
        <DeleteDialog
          resource="database/backups"
          id={backup.id}
          success="Backup deleted successfully!"
          title="Delete Backup"
          message={`Are you sure you want to delete the backup of ${formatDateTime(backup.createdAt)}? This action cannot be undone.`}
          onClose={() => setDeleting(false)}
        />
      )}
    </Row>
  );
}

export function Backups(): ReactElement {
  const empty = {
    title: 'No backups yet',
    description: 'Make one, download it, and keep it on another machine.',
  };
  return (
    <Panel title="Backups">
      <PagedList
        resource="database/backups"
        sort={{ field: 'createdAt', order: 'DESC' }}
        perPage={5}
        disableSyncWithLocation
      >
        <ListContent<Backup> empty={empty}>
          {(backups) => (
            <Rows>
              {backups.map((backup) => (
                <BackupRow key={backup.id} backup={backup} />
              ))}
            </Rows>
          )}
        </ListContent>
      </PagedList>
      <Alert severity="info" role="note" sx={{ m: 2, mt: 0.5 }}>
        A backup holds neither SECRET_KEY nor an external warehouse. A restore needs the key, so
        keep a copy of it elsewhere, and back up PostgreSQL or MySQL with their own tools.
      </Alert>
    </Panel>
  );
}
