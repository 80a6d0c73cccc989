import { expect, it } from 'vitest';
import { MAX_FAVOURITES } from '../contracts/favourites.ts';
import { event, given } from './decider.suite.ts';
import { favouritesDecider } from './favourites.ts';

const report = (id: string) => ({
  resourceType: 'instant_report',
  resourceId: id,
  resourceName: `Report ${id}`,
});
const added = (id: string) => event('FavouriteAdded', report(id));
const removed = (id: string, toMakeRoom = false) =>
  event('FavouriteRemoved', { ...report(id), toMakeRoom });
const add = (id: string, lostIds: string[] = []) => ({
  type: 'Add',
  favourite: report(id),
  lostIds,
});
const remove = (id: string) => ({ type: 'Remove', favourite: report(id) });

const full = Array.from({ length: MAX_FAVOURITES }, (_, index) => added(String(index)));

it('adds and removes a favourite once, however often it is asked', () => {
  expect(given(favouritesDecider).when(add('a'))).toEqual([added('a')]);
  expect(given(favouritesDecider, added('a')).when(add('a'))).toEqual([]);
  expect(given(favouritesDecider, added('a')).when(remove('a'))).toEqual([removed('a')]);
  expect(given(favouritesDecider, added('a'), removed('a')).when(remove('a'))).toEqual([]);
});

it('gives up the oldest lost favourite, and only when there is no room', () => {
  expect(given(favouritesDecider, added('a')).when(add('b', ['a']))).toEqual([added('b')]);
  expect(given(favouritesDecider, ...full).when(add('a', ['gone', '7', '3']))).toEqual([
    removed('3', true),
    added('a'),
  ]);
});
