import { type Folder, PATH_SEPARATOR } from '../../contracts/folders.ts';
import { grouped } from './grouped.ts';

export const TOP_LEVEL = 'Top Level';

/** The folders that a person may see. */
export interface Tree {
  /** By name, and each folder before those in it. */
  all: Folder[];
  byId: Map<string, Folder>;
  /** `null` is the top level. */
  children: Map<string | null, Folder[]>;
}

const NATURAL_ORDER = new Intl.Collator(undefined, { numeric: true });

export function treeOf(folders: Folder[]): Tree {
  const sorted = folders.toSorted((a, b) => NATURAL_ORDER.compare(a.name, b.name));
  const children = grouped(sorted, ({ parentId }) => parentId);
  const below = (id: string | null): Folder[] =>
    (children.get(id) ?? []).flatMap((folder) => [folder, ...below(folder.id)]);
  const all = below(null);
  return { all, children, byId: new Map(all.map((folder) => [folder.id, folder])) };
}

export const NO_FOLDERS = treeOf([]);

/** The folders from the top level down to this one. */
export function trailTo(tree: Tree, id: string | null): Folder[] {
  const folder = id === null ? undefined : tree.byId.get(id);
  return folder ? [...trailTo(tree, folder.parentId), folder] : [];
}

const MAX_PATH_SHOWN = 40;

/** Of a long path, the folder's own name, which would otherwise be the part that is cut off. */
export function shortPath({ name, path, parentId }: Folder): string {
  return path.length > MAX_PATH_SHOWN && parentId !== null ? `…${PATH_SEPARATOR}${name}` : path;
}

function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replaceAll(/\p{Mark}/gu, '')
    .toLowerCase();
}

/** The folders whose name, or path, holds every word of a search, whatever its case and accents. */
export function foldersMatching(
  folders: Folder[],
  search: string,
  field: 'name' | 'path',
): Folder[] {
  const words = folded(search).split(/\s+/);
  return folders.filter((folder) => {
    const text = folded(folder[field]);
    return words.every((word) => text.includes(word));
  });
}

/** The one of these folders that all the others are in, if there is one. */
export function soleRoot(folders: Folder[]): Folder | undefined {
  const ids = new Set<string | null>(folders.map(({ id }) => id));
  const roots = folders.filter(({ parentId }) => !ids.has(parentId));
  return roots.length === 1 ? roots[0] : undefined;
}
