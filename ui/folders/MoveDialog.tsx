import { Typography } from '@mui/material';
import { useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useRef } from 'react';
import { TextInput, useDataProvider } from 'react-admin';
import type { z } from 'zod';
import { createFolder, type Folder, type ItemType } from '../../contracts/folders.ts';
import { withReason } from '../../contracts/grants.ts';
import { ApiError } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';
import { useSave } from '../api/hooks.ts';
import { refreshAll } from '../api/query-client.ts';
import { formatCount, formatNumber } from '../components/format.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { isSameChange } from './access-change.ts';
import { chosenFolder } from './folder-choice.ts';
import { FolderInput } from './FolderInput.tsx';
import { type Filed, ITEM_NOUNS, type Items } from './items.ts';
import { type MovePlan, movePlanQuery } from './move-plan.ts';
import { MoveAccess } from './MoveAccess.tsx';
import { type Tree, trailTo } from './tree.ts';
import { useFolderTree } from './useFolders.ts';

const NAMES_SHOWN = 8;
const NO_CHANGE = { gains: [], losses: [] };

/** `name` is that of a new folder to make in the chosen one. */
const toNewFolder = chosenFolder.extend({ ...withReason.shape, name: createFolder.shape.name });
const toAnyFolder = toNewFolder.partial({ name: true });
type Body = z.infer<typeof toAnyFolder>;

interface Values {
  folderId: string | null;
  name: string;
  reason: string;
}

export interface Moved {
  type: ItemType;
  count: number;
  /** None for the top level. */
  folder: Folder | undefined;
}

function namesOf(records: Filed[]): string {
  const names = records.slice(0, NAMES_SHOWN).map(({ name }) => name);
  const others = records.length - names.length;
  return names.join(', ') + (others > 0 ? ` and ${formatNumber(others)} more` : '');
}

/** A folder cannot go into itself, or below itself. */
function destinations(tree: Tree, { type, records }: Items): Folder[] {
  if (type !== 'folder') return tree.all;
  const moved = new Set(records.map(({ id }) => id));
  return tree.all.filter(({ id }) => !trailTo(tree, id).some((above) => moved.has(above.id)));
}

function commonFolder(records: Filed[]): string | null {
  const [first = null, ...others] = new Set(records.map(({ folderId }) => folderId));
  return others.length === 0 ? first : null;
}

function refusal(message: string, field?: string): ApiError {
  return new ApiError(409, { message, errors: field ? { [field]: message } : {} });
}

interface Props {
  items: Items;
  onMoved: (moved: Moved) => void;
  onClose: () => void;
}

export function MoveDialog({ items, onMoved, onClose }: Props): ReactElement {
  const { type, records } = items;
  const tree = useFolderTree();
  const dataProvider = useDataProvider();
  const queryClient = useQueryClient();
  const { moveItems } = useActions();
  const create = useSave<Folder>('folders');
  // If the move fails after its folder was made, the next try uses that folder.
  const made = useRef<Folder>(undefined);

  /** Goes on only if the move still does to access what the dialog showed. */
  async function confirmedPlan(folderId: string | null): Promise<MovePlan> {
    const query = movePlanQuery(dataProvider, items, folderId);
    const shown = queryClient.getQueryData<MovePlan>(query.queryKey);
    const plan = await queryClient.fetchQuery(query);
    if (isSameChange(shown ?? NO_CHANGE, plan)) return plan;
    throw refusal('Nothing was moved yet. Check which grants would now cover it, then move.');
  }

  async function newFolder(name: string, parentId: string | null): Promise<Folder> {
    if (made.current?.name !== name || made.current.parentId !== parentId) {
      made.current = await create({ name, parentId });
      refreshAll();
    }
    return made.current;
  }

  async function submit({ folderId, name, reason }: Body): Promise<void> {
    const plan = await confirmedPlan(folderId);
    if (plan.records.length === 0) throw refusal('What was chosen has been deleted.');
    if (!name && plan.records.every((record) => record.folderId === folderId))
      throw refusal('Already there. Choose another folder, or name a new one.', 'folderId');
    const folder = name ? await newFolder(name, folderId) : tree.byId.get(folderId ?? '');
    const { moved } = await moveItems({
      folderId: folder?.id ?? folderId,
      items: plan.records.map(({ id }) => ({ resourceType: type, resourceId: id })),
      reason: reason || undefined,
    });
    onMoved({ type, count: moved, folder });
  }

  const hasFolders = tree.all.length > 0;
  return (
    <FormDialog<Values, Body>
      title="Move to a Folder"
      subtitle={formatCount(records.length, ITEM_NOUNS[type])}
      submitLabel="Move"
      schema={hasFolders ? toAnyFolder : toNewFolder}
      defaultValues={{ folderId: commonFolder(records), name: '', reason: '' }}
      toInput={(values) => ({
        ...values,
        name: hasFolders && values.name.trim() === '' ? undefined : values.name,
      })}
      onSubmit={submit}
      onClose={onClose}
    >
      <Typography sx={{ overflowWrap: 'anywhere' }}>{namesOf(records)}</Typography>
      {hasFolders && <FolderInput autoFocus offersTopLevel folders={destinations(tree, items)} />}
      <TextInput
        source="name"
        label="New Folder"
        autoFocus={!hasFolders}
        autoComplete="off"
        helperText={
          hasFolders
            ? 'Optional. Name a folder to make inside the one above, and to move into.'
            : 'There are no folders yet. Name the first one.'
        }
      />
      <MoveAccess items={items} />
      <TextInput source="reason" label="Reason" helperText="Optional. Kept in the audit trail." />
    </FormDialog>
  );
}
