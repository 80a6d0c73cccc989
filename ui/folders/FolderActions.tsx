// What an admin does with folders.
import CreateNewFolderOutlined from '@mui/icons-material/CreateNewFolderOutlined';
import { Button } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { TextInput, useDataProvider } from 'react-admin';
import { useNavigate } from 'react-router';
import { createFolder, type Folder } from '../../contracts/folders.ts';
import { useSave } from '../api/hooks.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { FormDialog } from '../components/FormDialog.tsx';
import type { EditorProps, RecordProps } from '../components/record-dialogs.tsx';
import { CardMenu } from '../reports/CardMenu.tsx';
import { sharedFolder, useFiling } from './filing-context.ts';
import { asFiled, folderAddress } from './items.ts';
import { useCurrentFolder } from './useFolders.ts';

const NAME = createFolder.pick({ name: true });

/** Renames `record`, or makes a folder in the one that is open. */
function NameDialog({ record, onClose }: EditorProps<Folder>): ReactElement {
  const save = useSave('folders', record);
  const [parent] = useState(useCurrentFolder());
  const place = parent ? `in ${parent.path}` : 'at the top level';
  return (
    <FormDialog
      size="xs"
      title={record ? 'Rename Folder' : 'New Folder'}
      submitLabel={record ? 'Rename' : 'Create Folder'}
      schema={NAME}
      defaultValues={{ name: record?.name ?? '' }}
      onSubmit={(body) => save(record ? body : { ...body, parentId: parent?.id ?? null })}
      success={record ? 'Folder renamed.' : 'Folder created.'}
      onClose={onClose}
    >
      <TextInput
        autoFocus
        source="name"
        label="Folder Name"
        autoComplete="off"
        helperText={!record && `It is made ${place}, and can hold reports and uploads.`}
        sx={{ overflowWrap: 'anywhere' }}
      />
    </FormDialog>
  );
}

function DeleteFolderDialog({ record: folder, onClose }: RecordProps<Folder>): ReactElement {
  const { type } = useFiling();
  const dataProvider = useDataProvider();
  const navigate = useNavigate();
  async function remove(reason?: string): Promise<void> {
    await dataProvider.delete('folders', { id: folder.id, meta: { reason } });
    void navigate(folderAddress(type, folder.parentId), { replace: true });
  }
  return (
    <ConfirmDialog
      destructive
      askReason
      title={`Delete ${folder.name}`}
      message="Are you sure you want to delete this folder? It must be empty, and the grants on it are revoked."
      confirmLabel="Delete"
      success="Folder deleted."
      onConfirm={remove}
      onClose={onClose}
    />
  );
}

export function NewFolderButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!useCurrentUser().may('manageFolders')) return null;
  return (
    <>
      <Button startIcon={<CreateNewFolderOutlined />} onClick={() => setOpen(true)}>
        New Folder
      </Button>
      {isOpen && <NameDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** For the folder that is open. */
export function FolderActions({ folder }: { folder: Folder }): ReactElement {
  const { move, share } = useFiling();
  const [open, setOpen] = useState<{ dialog: 'rename' | 'delete'; record: Folder }>();
  const onClose = (): void => setOpen(undefined);
  const entries = [
    { label: 'Rename', onChoose: () => setOpen({ dialog: 'rename', record: folder }) },
    { label: 'Move', onChoose: () => move({ type: 'folder', records: [asFiled(folder)] }) },
    { label: 'Delete', onChoose: () => setOpen({ dialog: 'delete', record: folder }) },
  ];
  return (
    <>
      <Button size="small" variant="outlined" onClick={() => share(sharedFolder(folder))}>
        Share
      </Button>
      <CardMenu label="Folder actions" entries={entries} />
      {open?.dialog === 'rename' && <NameDialog record={open.record} onClose={onClose} />}
      {open?.dialog === 'delete' && <DeleteFolderDialog record={open.record} onClose={onClose} />}
    </>
  );
}
