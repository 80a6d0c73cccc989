// Where a new report goes: its folder and, for an author, its data source.
import type { ReactElement, ReactNode } from 'react';
import { SelectInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import type { Authoring } from '../../../contracts/folders.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { InputRow } from '../../components/Inputs.tsx';
import type { Query } from '../../components/States.tsx';
import { NOT_CHOSEN } from '../../folders/folder-choice.ts';
import { FolderInput } from '../../folders/FolderInput.tsx';
import { NO_FOLDERS } from '../../folders/tree.ts';
import { useAuthoring } from '../../folders/useAuthoring.ts';
import { useCurrentFolder, useFolderQuery, useFolderTree } from '../../folders/useFolders.ts';
import { foldersOf, forAuthor } from './author-draft.ts';
import type { Draft } from './draft.ts';
import { pausedIfCopy } from './paused-copy.tsx';

/** What the form of a new report starts with. A draft with no folder goes into the open one. */
export function useNewDraft(draft: Draft): Query<Draft> {
  const given = pausedIfCopy(draft);
  const isAdmin = useCurrentUser().may('createReports');
  const folders = useFolderQuery();
  const authoring = useAuthoring();
  const openFolderId = useCurrentFolder()?.id ?? null;
  const { folderId = openFolderId } = given;

  function draftOf(): Draft | undefined {
    if (!isAdmin) {
      if (!authoring.data || !folders.data) return undefined;
      return forAuthor({ ...given, folderId }, authoring.data, folders.data);
    }
    // An admin can do without the folders, if they cannot be loaded.
    if (!folders.isFetched) return undefined;
    const { byId } = folders.data ?? NO_FOLDERS;
    if (byId.size === 0 || folderId === null) return { ...given, folderId: null };
    return { ...given, folderId: byId.has(folderId) ? folderId : NOT_CHOSEN };
  }
  return {
    data: draftOf(),
    error: authoring.error ?? folders.error,
    refetch: () => Promise.all([authoring.refetch(), folders.refetch()]),
  };
}

const SHARED = "The folder's grants will cover this report.";

function AuthorInputs({ authoring }: { authoring: Authoring }): ReactElement {
  const folders = foldersOf(authoring, useFolderTree());
  const hasSource = useWatch({ name: 'dataSourceId' }) !== NOT_CHOSEN;
  return (
    <InputRow>
      <FolderInput folders={folders} offersTopLevel={false} helperText={SHARED} />
      <SelectInput
        isRequired
        source="dataSourceId"
        label="Data Source"
        choices={authoring.dataSources}
        translateChoice={false}
        helperText={!hasSource && 'Choose one to see its tables and a preview.'}
      />
    </InputRow>
  );
}

/** The folder of a new report, if there are any, and an author's data source. */
export function PlaceInputs(): ReactNode {
  const isAdmin = useCurrentUser().may('createReports');
  const { data: authoring } = useAuthoring();
  const { all } = useFolderTree();
  const isFiled = useWatch({ name: 'folderId' }) !== null;
  if (!isAdmin) return authoring && <AuthorInputs authoring={authoring} />;
  if (all.length === 0) return null;
  return <FolderInput offersTopLevel folders={all} helperText={isFiled ? SHARED : undefined} />;
}
