import { expect, test } from 'vitest';
import type { Folder } from '../../../contracts/folders.ts';
import { DEFAULT_CSV, plainSection } from '../../../contracts/layout.ts';
import { NOT_CHOSEN } from '../../folders/folder-choice.ts';
import { treeOf } from '../../folders/tree.ts';
import { forAuthor } from './author-draft.ts';

const PARENTS = { finance: null, monthly: 'finance', sales: null };
const TREE = treeOf(
  Object.entries(PARENTS).map(([id, parentId]) => ({ id, name: id, parentId }) as Folder),
);
const BLANK = {
  folderId: null as string | null,
  dataSourceId: 'default',
  sections: [plainSection('')],
  locked: false,
  maxRangeDays: 365,
  csv: DEFAULT_CSV,
};

function start(folderIds: string[], sourceIds: string[], draft: Partial<typeof BLANK> = {}) {
  const dataSources = sourceIds.map((id) => ({ id, name: id, dialect: 'postgres' as const }));
  return forAuthor({ ...BLANK, ...draft }, { folderIds, dataSources }, TREE);
}

test('the folder is the open one if it is theirs, or the one that holds all of theirs', () => {
  const folderOf = (folderIds: string[], folderId: string | null) =>
    start(folderIds, ['default'], { folderId }).folderId;
  expect(folderOf(['finance', 'monthly'], 'monthly')).toBe('monthly');
  expect(folderOf(['finance', 'monthly'], 'sales')).toBe('finance');
  expect(folderOf(['monthly', 'sales'], 'finance')).toBe(NOT_CHOSEN);
});

test('the data source is never one that is not theirs, nor another for a written query', () => {
  const copy = { sections: [plainSection('SELECT 1')] };
  expect(start(['sales'], ['crm', 'default']).dataSourceId).toBe('default');
  expect(start(['sales'], ['crm']).dataSourceId).toBe('crm');
  expect(start(['sales'], ['crm', 'erp']).dataSourceId).toBe(NOT_CHOSEN);
  expect(start(['sales'], ['crm'], copy).dataSourceId).toBe(NOT_CHOSEN);
});

test('a copy drops the lock and a longer range, and has the formula guard', () => {
  const guarded = {
    locked: true,
    maxRangeDays: 3650,
    csv: { ...DEFAULT_CSV, formulaGuard: false },
  };
  expect(start(['sales'], ['default'], guarded)).toMatchObject({
    locked: false,
    maxRangeDays: 365,
    csv: DEFAULT_CSV,
  });
});
