// What a folder holds, and what the screens call it.
import type { Folder, ItemType } from '../../contracts/folders.ts';
import type { ResourceType } from '../../contracts/grants.ts';
import { RESOURCES } from '../reports/kinds.ts';

export const ITEM_RESOURCES: Record<ItemType, string> = {
  ...RESOURCES,
  master_upload: 'master-upload',
  folder: 'folders',
};

export const ITEM_NOUNS: Record<ItemType, string> = {
  instant_report: 'instant report',
  auto_mail: 'auto-mail report',
  master_upload: 'upload configuration',
  folder: 'folder',
};

/** A report or an upload configuration. */
export interface Filed {
  id: string;
  name: string;
  folderId: string | null;
  /** Only an upload configuration has it. */
  restricted?: boolean;
}

/** Some things of one type. A folder's `folderId` is its parent. */
export interface Items {
  type: ItemType;
  records: Filed[];
}

export function asFiled(record: Filed | Folder): Filed {
  return 'parentId' in record ? { ...record, folderId: record.parentId } : record;
}

/** Whether it is an upload configuration that needs no grant. */
export function isOpen({ restricted }: Filed): boolean {
  return restricted === false;
}

/** The address of a screen in one folder. `null` is the top level. */
export function folderAddress(type: ResourceType, folderId: string | null): string {
  const screen = `/${ITEM_RESOURCES[type]}`;
  return folderId === null ? screen : `${screen}?${new URLSearchParams({ folder: folderId })}`;
}

/** In place of a folder's id in an address, for what is in any folder or in none. */
export const EVERY_FOLDER = 'all';
