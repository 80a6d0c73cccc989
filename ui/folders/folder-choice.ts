import { z } from 'zod';

/** A form's `folderId` while none is chosen. The server would take it for the top level. */
export const NOT_CHOSEN = '';

/** For the schema of a form that has a `FolderInput`. */
export const chosenFolder = z.object({
  folderId: z.string().min(1, 'Choose a folder from the list').nullable(),
});
