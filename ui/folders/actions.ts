import type { z } from 'zod';
import type { moved, moveItems } from '../../contracts/folders.ts';
import { request } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';

/** The data provider's methods for folders. */
export const folderActions = {
  moveItems: (body: z.input<typeof moveItems>): Promise<z.infer<typeof moved>> =>
    request('POST', `${apiPath('folders')}/move`, body),
};
