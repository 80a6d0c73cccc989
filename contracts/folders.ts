import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { instant, reason, version, visibleLine } from './fields.ts';
import { resourceType } from './grants.ts';
import { MAX_FOLDER_DEPTH, MAX_MOVED_ITEMS } from './limits.ts';
import { dialect } from './tables.ts';

export const folderMessages = {
  nameRequired: 'Folder name is required',
  nameIsPath:
    'A folder name cannot hold " / ", which separates the folders of a path. Make one folder inside the other.',
  nameTaken: (name: string): string => `There is already a folder called ${name} there`,
  unknown: 'There is no such folder',
  intoItself: 'A folder cannot be moved into itself, or into one of its own folders',
  tooDeep: `Folders can be nested at most ${MAX_FOLDER_DEPTH} deep`,
  notEmpty: 'Only an empty folder can be deleted. Move or delete what is in it first.',
  nothingChosen: 'Choose something to move',
  unknownItem: 'Nothing was moved: one of the items no longer exists',
  onlyAdminsMove: 'Only an administrator can move something to another folder.',
  denied: 'Only an administrator can change folders.',
};

/** What a folder can hold. */
export const itemType = z.enum([...resourceType.options, 'folder']);
export type ItemType = z.infer<typeof itemType>;

/** A folder, with its path at the time. `null` is the top level. */
const place = z.object({ id: z.string(), path: z.string() }).nullable();
export type Place = z.infer<typeof place>;

const about = { folderId: z.string(), name: z.string() };
const why = z.string().optional();

export const folderEvents = {
  FolderCreated: z.object({ ...about, parent: place }),
  FolderRenamed: z.object({ ...about, before: z.string(), reason: why }),
  FolderDeleted: z.object({ ...about, reason: why }),
  /** From now on it is covered by the grants on its new folder, and no longer by those on the old. */
  ItemMoved: z.object({
    resourceType: itemType,
    resourceId: z.string(),
    resourceName: z.string(),
    from: place,
    to: place,
    /** It was created just now, to be in this folder. */
    isNew: z.boolean().optional(),
    reason: why,
  }),
  /** A report or an upload configuration that has been deleted is taken out of its folder. */
  ItemForgotten: z.object({ resourceType, resourceId: z.string() }),
};
export type FolderEvent = EventOf<typeof folderEvents>;

export const folder = z.object({
  id: z.string(),
  name: z.string(),
  parentId: z.string().nullable(),
  /** As in "Finance / Monthly". */
  path: z.string(),
  createdAt: instant,
  version,
});
export type Folder = z.infer<typeof folder>;

export const PATH_SEPARATOR = ' / ';

/** `null` is the top level, and so is the empty text that a form sends for it. */
export const folderIdInput = z
  .string()
  .max(100)
  .nullable()
  .transform((id) => id || null);

/** What a report or an upload configuration may be sent with, beside its definition. */
export const filing = z.object({ folderId: folderIdInput.optional() });

const name = visibleLine(folderMessages.nameRequired, 100).refine(
  (text) => !text.replaceAll(/\s/g, ' ').includes(PATH_SEPARATOR),
  folderMessages.nameIsPath,
);

export const createFolder = z.object({ name, parentId: folderIdInput.default(null) });

export const updateFolder = z.object({ name, parentId: folderIdInput, version, reason }).partial();

export const moveItems = z.object({
  folderId: folderIdInput,
  items: z
    .array(z.object({ resourceType: itemType, resourceId: z.string().max(100) }))
    .min(1, folderMessages.nothingChosen)
    .max(MAX_MOVED_ITEMS),
  reason: reason.optional(),
});

/** Items that were in the folder already are not counted. */
export const moved = z.object({ moved: z.number().int() });

/** Where someone may create reports, and on which data sources. Both are empty if they may not. */
export const authoring = z.object({
  folderIds: z.array(z.string()),
  dataSources: z.array(z.object({ id: z.string(), name: z.string(), dialect })),
});
export type Authoring = z.infer<typeof authoring>;
