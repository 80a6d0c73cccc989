import { notFound } from '../../contracts/errors.ts';
import { listOf } from '../../contracts/fields.ts';
import {
  createFolder,
  folder,
  type Folder as Presented,
  folderIdInput,
  folderMessages,
  moved,
  moveItems,
  updateFolder,
} from '../../contracts/folders.ts';
import { withReason } from '../../contracts/grants.ts';
import { addFolder, deleteFolder, editFolder, move } from '../../core/folders/commands.ts';
import { existingFolder } from '../../domain/folders.ts';
import { folderPath, type Organisation } from '../../domain/organisation.ts';
import { visibleFolders } from '../../projections/visible-folders.ts';
import { requires, signedIn } from '../http/guards.ts';
import { listAnswer, listQuery, pageOf, sortsBy } from '../http/lists.ts';
import { exposed } from '../http/present.ts';
import { type Guard, route, type Route } from '../http/route.ts';

function presentFolder(state: Organisation, id: string): Presented {
  return exposed(folder, { ...existingFolder(state, id), path: folderPath(state, id) });
}

const path = '/api/folders';
const allow = requires('manageFolders', folderMessages.denied);

const onFolder: Guard<void> = {
  who: 'Whoever may see something in the folder or below it',
  async check({ api, caller, id }) {
    const visible = await visibleFolders(api, caller);
    if (!visible.some((each) => each.id === id)) throw notFound('Folder');
  },
};

export const folderRoutes: Route[] = [
  route(`GET ${path}`, {
    summary: 'List the folders that lead to something the caller may see',
    allow: signedIn,
    query: listQuery({ filter: { parentId: folderIdInput }, sorts: sortsBy('name', 'createdAt') }),
    answer: listOf('folders', folder),
    async handle(request) {
      const { api, caller, query } = request;
      const { parentId } = query.filter;
      const all = (await visibleFolders(api, caller)).filter(
        (each) => parentId === undefined || each.parentId === parentId,
      );
      const { items, total } = pageOf(all, query, ({ id }) => [folderPath(caller.access, id)]);
      const shown = items.map(({ id }) => presentFolder(caller.access, id));
      return listAnswer(request, 'folders', { items: shown, total });
    },
  }),

  route(`POST ${path}`, {
    summary: 'Create a folder',
    allow,
    body: createFolder,
    status: 201,
    answer: folder,
    handle: async ({ api, caller, body, cause }) =>
      presentFolder(await addFolder(api, caller, body, cause), cause.commandId),
  }),

  route(`POST ${path}/move`, {
    summary: 'Move reports, upload configurations and folders into a folder',
    allow,
    body: moveItems,
    answer: moved,
    handle: async ({ api, caller, body, cause }) => ({
      moved: await move(api, caller, body, cause),
    }),
  }),

  route(`GET ${path}/:id`, {
    summary: 'Read a folder',
    allow: onFolder,
    answer: folder,
    handle: ({ caller, id }) => presentFolder(caller.access, id),
  }),

  route(`PUT ${path}/:id`, {
    summary: 'Rename or move a folder',
    allow,
    body: updateFolder,
    answer: folder,
    handle: async ({ api, caller, id, body, cause }) =>
      presentFolder(await editFolder(api, caller, { ...body, folderId: id }, cause), id),
  }),

  route(`DELETE ${path}/:id`, {
    summary: 'Delete an empty folder',
    allow,
    query: withReason,
    body: withReason,
    answer: folder,
    async handle({ api, caller, id, query, body, cause }) {
      const deleted = presentFolder(caller.access, id);
      await deleteFolder(api, caller, { folderId: id, ...query, ...body }, cause);
      return deleted;
    },
  }),
];
