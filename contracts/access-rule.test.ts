import { expect, it } from 'vitest';
import { abilities, accessOf } from './access-rule.ts';
import { pathInWords } from './grants.ts';

const AT = '2025-03-01T00:00:00.000Z';
const ANN = { id: 'ann', role: 'user', isActive: true, isAuditor: false } as const;
const REPORT = { type: 'instant_report', id: 'item', dataSourceId: 'sales' };
const UPLOAD = { type: 'master_upload', id: 'item', restricted: true };
const PARENTS = { item: 'monthly', monthly: 'finance', payroll: 'finance' };

/** A grant is written as "holder resource level", and then `only` or `expired`. */
function accessWith(grants: string[], resource: any, person: any = ANN) {
  const all = grants.map((text) => text.split(' '));
  function grantOf(holderId, _type, id) {
    const [, , accessLevel, mark] = all.find(([who, on]) => who === holderId && on === id) ?? [];
    const expiresAt = mark === 'expired' ? AT : null;
    return accessLevel ? ({ accessLevel, runOnly: mark === 'only', expiresAt } as any) : undefined;
  }
  const lookups = { groupsOf: () => ['staff'], folderOf: (id) => PARENTS[id] ?? null, grantOf };
  return accessOf(person, resource, lookups, AT);
}

function mayDo(grants: string[], resource: any, person?: any): string {
  const access = accessWith(grants, resource, person);
  const { write, execute } = abilities(access, resource);
  return [access && 'see', write && 'edit', execute && 'run'].filter(Boolean).join(' ');
}

it.each([
  [[], ''],
  [['ann item read'], 'see'],
  [['ann item write'], 'see edit'],
  [['ann item execute'], 'see edit run'],
  [['ann item execute only'], 'see run'],
  [['staff item execute'], 'see edit run'],
  [['others item execute'], ''],
  [['ann item execute only', 'staff item write'], 'see edit run'],
  [['ann item execute expired', 'staff item read'], 'see'],
  [['staff finance read'], 'see'],
  [['staff payroll execute'], ''],
  [['staff finance execute'], 'see run'],
  [['staff finance execute', 'ann sales read'], 'see run'],
  [['ann finance write'], 'see'],
  [['ann sales read'], ''],
  [['ann finance write', 'staff sales read'], 'see edit run'],
  [['ann finance write', 'staff sales read expired'], 'see'],
  [['ann finance write', 'ann stock read'], 'see'],
  [['ann finance write', 'staff monthly execute only', 'ann sales read'], 'see edit run'],
  [['ann finance write', 'staff monthly execute only'], 'see run'],
])('on a report, %j gives "%s"', (grants, expected) => {
  expect(mayDo(grants, REPORT)).toBe(expected);
  expect(mayDo(grants, { ...REPORT, adminsEdit: true })).toBe(expected.replace(' edit', ''));
  expect(mayDo(grants, REPORT, { ...ANN, isActive: false })).toBe('');
});

it.each([
  [[], ''],
  [['staff finance execute only'], 'see run'],
  [['ann finance write', 'ann sales read'], 'see'],
])('on a restricted upload, %j gives "%s"', (grants, expected) => {
  expect(mayDo(grants, { ...UPLOAD, dataSourceId: 'sales' })).toBe(expected);
  expect(mayDo(grants, { ...UPLOAD, restricted: false })).toBe('see run');
});

it('names the strongest path first, and the most direct among equals', () => {
  const grants = ['ann item read', 'staff finance execute', 'staff monthly execute'];
  const words = accessWith(grants, REPORT).paths.map(({ groupId, folderId, asAuthor }) =>
    pathInWords({ groupName: groupId, folderName: folderId, asAuthor }),
  );
  expect(words).toEqual([
    'through the group staff, on the folder monthly',
    'through the group staff, on the folder finance',
    'by a grant of their own',
  ]);
});
