// What an author who is no admin starts a new report with.
import type { Authoring, Folder } from '../../../contracts/folders.ts';
import { DEFAULT_RANGE_DAYS } from '../../../contracts/limits.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import { NOT_CHOSEN } from '../../folders/folder-choice.ts';
import { soleRoot, type Tree } from '../../folders/tree.ts';

type Start = Pick<
  ReportDefinition,
  'dataSourceId' | 'sections' | 'locked' | 'maxRangeDays' | 'csv'
> & {
  folderId: string | null;
};

export function foldersOf({ folderIds }: Authoring, tree: Tree): Folder[] {
  const own = new Set(folderIds);
  return tree.all.filter(({ id }) => own.has(id));
}

/** A query that was written for one data source is never put on another unasked. */
function sourceFor(draft: Start, { dataSources }: Authoring): string {
  if (dataSources.some(({ id }) => id === draft.dataSourceId)) return draft.dataSourceId;
  const [only, second] = dataSources;
  const isBlank = draft.sections.every(({ query }) => query === '');
  return only && !second && isBlank ? only.id : NOT_CHOSEN;
}

export function forAuthor<Draft extends Start>(
  draft: Draft,
  authoring: Authoring,
  tree: Tree,
): Draft {
  const folders = foldersOf(authoring, tree);
  const folder = folders.find(({ id }) => id === draft.folderId) ?? soleRoot(folders);
  return {
    ...draft,
    folderId: folder?.id ?? NOT_CHOSEN,
    dataSourceId: sourceFor(draft, authoring),
    // A copy cannot keep what only admins may set.
    locked: false,
    maxRangeDays: DEFAULT_RANGE_DAYS,
    csv: { ...draft.csv, formulaGuard: true },
  };
}
