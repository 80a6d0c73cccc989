import { expect, test } from 'vitest';
import type { Grant } from '../../contracts/grants.ts';
import { accessChange, type Change, isSameChange } from './access-change.ts';

function grant(group: string, accessLevel: Grant['accessLevel'], more = {}): Grant {
  const holder = { groupId: group, groupName: group, userId: null };
  return { ...holder, accessLevel, expiresAt: null, expired: false, ...more } as Grant;
}

function named(changes: Change[]): string[] {
  return changes.map(({ grant: { groupName, accessLevel }, count }) =>
    [groupName, accessLevel, count].join(' '),
  );
}

function moving(from: Grant[], to: Grant[]) {
  const { gains, losses } = accessChange([{ count: 1, grants: from }], to);
  return { gains: named(gains), losses: named(losses) };
}

test('a holder with the same terms on both sides is not named', () => {
  const [finance, sales, all] = ['Finance', 'Sales', 'All'].map((name) => grant(name, 'execute'));
  expect(moving([finance!, all!], [all!, sales!])).toEqual({
    gains: ['Sales execute 1'],
    losses: ['Finance execute 1'],
  });
});

test('any level includes reading, but running does not include being an author', () => {
  expect(moving([grant('A', 'read')], [grant('A', 'execute')])).toEqual({
    gains: ['A execute 1'],
    losses: [],
  });
  expect(moving([grant('A', 'write')], [grant('A', 'execute')]).losses).toEqual(['A write 1']);
});

test('an expired grant gives nothing, and one that ends sooner does not replace another', () => {
  const ending = grant('A', 'read', { expiresAt: '2030-01-01T00:00:00.000Z' });
  const ended = { ...ending, expired: true };
  expect(moving([ended], [])).toEqual({ gains: [], losses: [] });
  expect(moving([ended], [ending]).gains).toEqual(['A read 1']);
  expect(moving([grant('A', 'read')], [ending])).toEqual({ gains: [], losses: ['A read 1'] });
});

test('items from several folders are counted once for each holder', () => {
  const sources = [
    { count: 2, grants: [grant('A', 'read'), grant('A', 'read')] },
    { count: 3, grants: [grant('A', 'read'), grant('B', 'read')] },
  ];
  const change = accessChange(sources, [grant('B', 'read')]);
  expect([named(change.gains), named(change.losses)]).toEqual([['B read 2'], ['A read 5']]);
  expect(isSameChange(change, accessChange(sources.toReversed(), [grant('B', 'read')]))).toBe(true);
  expect(isSameChange(change, accessChange(sources, []))).toBe(false);
});
