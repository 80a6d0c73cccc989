import fc from 'fast-check';
import { expect, it } from 'vitest';
import { accessAt } from './access-at.ts';
import { changesBetween, pageOfChanges } from './changes-between.ts';
import { firstPageAt } from './first-pages.ts';
import { addFact, emptyPast } from './past.ts';
import {
  FOLDERS,
  GROUPS,
  history,
  instant,
  LEVELS,
  replay,
  RESOURCES,
  TICKS,
  USERS,
} from './random-facts.suite.ts';
import { changeRowOf, rowOf } from './rows.ts';
import { presentWorld, worldAt } from './world.ts';

const WHOLE_LOG = { end: '~', at: instant(TICKS) };

function pastOf(facts) {
  const past = emptyPast();
  for (const fact of facts) addFact(past, fact);
  return past;
}

const line = (row) =>
  JSON.stringify([
    [row.userId, row.username, row.address, row.resourceId, row.resourceName],
    [row.accessLevel, row.runOnly, row.via, row.ownRows, row.isListed, row.mailGroups],
    row.paths.map((path) => [path.grantId, path.groupName, path.folderName, path.asAuthor]),
  ]);
const lines = (holdings) => [...holdings].map((holding) => line(rowOf(holding)));

const some = (values) => fc.subarray(values, { minLength: 1 });
const filters = {
  userId: some(USERS),
  resourceId: some(RESOURCES),
  groupId: some(GROUPS),
  folderId: some(FOLDERS),
  resourceType: some(['auto_mail', 'instant_report', 'master_upload']),
  via: some(['grant', 'admin', 'open', 'recipient']),
  accessLevel: some(LEVELS),
  q: fc.constantFrom('bob', 'ANN payroll', 'bob sales', 'finance monthly'),
};
const filter = fc
  .tuple(fc.record(filters), fc.subarray(Object.keys(filters), { maxLength: 3 }))
  .map(([all, names]): any => Object.fromEntries(names.map((name) => [name, all[name]])));

/** For a change, `sides` also has the row as it was before. */
function passes(row, { q = '', groupId, folderId, ...lists }: any, sides = [row]) {
  const paths = sides.flatMap((side) => side.paths);
  const mailGroups = sides.flatMap((side) => side.mailGroups);
  const groupIds = [...paths.map((path) => path.groupId), ...mailGroups.map(({ id }) => id)];
  const names = [
    ...paths.flatMap((path) => [path.groupName, path.folderName]),
    ...mailGroups.map(({ name }) => name),
  ];
  const text = [...sides.flatMap((side) => [side.username, side.resourceName]), ...names].join(' ');
  const words = q.toLowerCase().split(' ');
  return (
    Object.entries<string[]>(lists).every(([field, values]) => values.includes(row[field])) &&
    (!groupId || groupIds.some((id) => groupId.includes(id))) &&
    (!folderId || sides.some((side) => side.folders.some((id) => folderId.includes(id)))) &&
    words.every((word) => text.toLowerCase().includes(word))
  );
}

async function changesIn(past, query) {
  const all = [];
  for await (const batch of changesBetween(past, WHOLE_LOG, query)) all.push(...batch);
  return all;
}

it('counts, filters and pages as a replay of every pair would', async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(history, filter, fc.nat(12), async (facts, asked, offset) => {
    // What is asked before the last facts arrive must not be the answer afterwards.
    const [growing, atOnce] = [pastOf(facts.slice(0, -10)), pastOf(facts)];
    const times = [0, 3, 5, 6, 9, 12].map(instant);
    for (const at of times) await accessAt(worldAt(growing, at), asked);
    for (const fact of facts.slice(-10)) addFact(growing, fact);

    for (const at of times) {
      const listing = await accessAt(worldAt(growing, at), asked);
      const expected = replay(facts, at).filter((row) => passes(row, asked));
      const all = lines(listing.from(0));
      expect(all.toSorted()).toEqual(expected.map(line).sort());
      expect(listing.total).toBe(all.length);
      const page = (await accessAt(worldAt(atOnce, at), asked)).from(offset);
      expect(lines(page)).toEqual(all.slice(offset));

      for (const { paths, runOnly, ownRows, isListed, mailGroups } of expected) {
        if (mailGroups.length > 0) seen.add(isListed ? 'listed member' : 'member');
        if (mailGroups.length > 1) seen.add('member of several');
        if (paths.some((path) => path.groupName && path.folderName)) seen.add('group and folder');
        if (paths.some((path) => path.asAuthor)) seen.add('author');
        if (paths.length > 2) seen.add('several paths');
        if (runOnly) seen.add('run-only');
        if (ownRows?.[0].values.length > 1) seen.add('merged values');
      }
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 150 });
  expect(seen.size).toBe(8);
});

it('gives the same first pages from its running totals, also after later facts', async () => {
  const { userId, resourceId } = filters;
  const byIds = fc.record({ userId, resourceId }, { requiredKeys: [] });
  const times = Array.from({ length: TICKS + 1 }, (_, tick) => instant(tick));
  let pages = 0;
  const property = fc.asyncProperty(history, byIds, fc.nat(3), async (facts, asked, offset) => {
    const past = pastOf([]);
    const counting = [];
    const stopping = new AbortController().signal;
    const tasks = { stopping, run: (_name, work) => void counting.push(work()) };
    const pageAt = (at) => firstPageAt(worldAt(past, at), asked, { offset, limit: 2 }, tasks);
    for (const known of [facts.length - 10, facts.length]) {
      for (const fact of facts.slice(past.moments.filter((each) => !each.isExpiry).length, known))
        addFact(past, fact);
      for (const at of [...times, ...times]) {
        const page = pageAt(at);
        await Promise.all(counting);
        if (!page) continue;
        pages += 1;
        const expected = replay(facts.slice(0, known), at).filter((row) => passes(row, asked));
        expect(page.total).toBe(expected.length);
        const listing = await accessAt(worldAt(past, at), asked);
        expect(lines(page.items)).toEqual(lines(listing.from(offset)).slice(0, 2));
      }
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
  expect(pages).toBeGreaterThan(500);
});

it('counts every fact in the present, and lets grants expire by the clock', async () => {
  const property = fc.asyncProperty(history, async (facts) => {
    const past = pastOf(facts);
    for (const now of [2, 6, 12].map(instant)) {
      await accessAt(worldAt(past, now), {});
      const listing = await accessAt(presentWorld(past, now), {});
      const expected = replay(facts, instant(TICKS), now);
      expect(lines(listing.from(0)).sort()).toEqual(expected.map(line).sort());
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 30 });
});

it('gives changes that lead from each instant to the next', async () => {
  const keyOf = (row) => `${row.address?.toLowerCase() ?? row.userId}/${row.resourceId}`;
  const stateOf = (row) => JSON.stringify([row.accessLevel, row.runOnly, row.via, row.ownRows]);
  const causes = new Set<string>();
  const ofMembers = new Set<string>();
  const property = fc.asyncProperty(history, async (facts) => {
    const past = pastOf(facts);
    const held = new Map();
    for (let time = 0; time <= TICKS; time++) {
      const query = { from: instant(time), to: instant(time), filter: {}, newestFirst: false };
      for (const { moment, before, after, holding } of await changesIn(past, query)) {
        const key = keyOf(rowOf(holding));
        const [old, next] = [before, after].map((each) =>
          each ? stateOf(rowOf(each)) : undefined,
        );
        expect(held.get(key)).toBe(old);
        expect(next).not.toBe(old);
        if (next) held.set(key, next);
        else held.delete(key);
        const { about, type } = moment.fact;
        causes.add(moment.isExpiry ? 'expiry' : type === 'data_source' ? type : about);
        if (holding.mail?.isListed === false)
          ofMembers.add(`${about} ${after ? 'gives' : 'takes'}`);
      }
      const rows = replay(facts, instant(time));
      expect(held).toEqual(new Map(rows.map((row) => [keyOf(row), stateOf(row)])));
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
  expect([...causes].sort().join()).toBe(
    'account,data_source,expiry,grant,group,member,place,resource',
  );
  expect([...ofMembers].sort()).toEqual(
    ['account', 'group', 'member', 'resource'].flatMap((by) => [`${by} gives`, `${by} takes`]),
  );
});

it('filters and pages the changes as it would the list of them all', async () => {
  const nameOf = (found) => changeRowOf(found, { id: found.moment.fact.position } as any).id;
  function sideOf(holding) {
    const { world, resource } = holding;
    const folders = [];
    for (let id = world.folderOf(resource.id); id; id = world.folderOf(id)) folders.push(id);
    return { ...rowOf(holding), folders };
  }
  const property = fc.asyncProperty(history, filter, fc.nat(20), async (facts, asked, offset) => {
    const query = { filter: asked, newestFirst: offset % 2 === 0 };
    const past = pastOf(facts.slice(0, -10));
    await pageOfChanges(past, WHOLE_LOG, query, { offset: 0, limit: 1 });
    for (const fact of facts.slice(-10)) addFact(past, fact);

    const unfiltered = await changesIn(past, { ...query, filter: {} });
    const expected = unfiltered.filter(({ holding, before }) => {
      const sides = [holding, before ?? holding].map(sideOf);
      return passes(sides[0], asked, sides);
    });
    const all = (await changesIn(past, query)).map(nameOf);
    expect(all.toSorted()).toEqual(expected.map(nameOf).sort());
    expect(new Set(all).size).toBe(all.length);
    const whole = await pageOfChanges(
      past,
      WHOLE_LOG,
      { ...query, filter: {} },
      { offset, limit: 1 },
    );
    expect(whole.total).toBe(unfiltered.length);
    for (const limit of [7, 3]) {
      const { items, total } = await pageOfChanges(past, WHOLE_LOG, query, { offset, limit });
      expect([items.map(nameOf), total]).toEqual([all.slice(offset, offset + limit), all.length]);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
});

it('keeps a listing and its order while later facts arrive', async () => {
  const property = fc.asyncProperty(history, filter, async (facts, asked) => {
    const early = facts.slice(0, -15);
    const past = pastOf(early);
    const world = worldAt(past, instant(TICKS));
    const listing = await accessAt(world, asked);
    const expected = lines(listing.from(0));
    for (const fact of facts.slice(-15)) addFact(past, fact);
    expect(lines(listing.from(0))).toEqual(expected);
    expect(lines((await accessAt({ ...world, key: 'anew' }, asked)).from(0))).toEqual(expected);
  });
  await fc.assert(property, { seed: 5, numRuns: 50 });
});

it('does not visit each pair when everyone is granted a large folder', async () => {
  const size = 1000;
  const grant = { accessLevel: 'execute', runOnly: true, expiresAt: null };
  const user = { role: 'user', isActive: true, email: 'a@example.com', attributes: {} };
  const granting = { about: 'grant', holderId: 'all', type: 'folder', targetId: 'top', grant };
  const facts = [
    { about: 'group', groupId: 'all', fields: { name: 'Everyone' } },
    { about: 'folder', folderId: 'top', name: 'Company' },
    granting,
    ...Array.from({ length: size }, (_, number) => [
      { about: 'account', event: { type: 'UserCreated', data: { ...user, userId: `u${number}` } } },
      { about: 'member', groupId: 'all', userId: `u${number}`, isMember: true },
      { about: 'resource', type: 'instant_report', resourceId: `r${number}`, fields: {} },
      { about: 'place', itemId: `r${number}`, parentId: 'top' },
    ]).flat(),
    { ...granting, grant: null },
  ];
  const past = pastOf(
    facts.map((fact, index) => ({
      ...fact,
      at: instant(index === facts.length - 1 ? 1 : 0),
      position: String(10_000 + index),
    })),
  );
  let lookUps = 0;
  for (const timelines of [past.accounts, past.resources] as Map<string, unknown>[]) {
    timelines.get = (id) => (lookUps++, Map.prototype.get.call(timelines, id));
  }

  const listing = await accessAt(worldAt(past, instant(0)), {});
  expect(listing.total).toBe(size * size);
  expect([...listing.from(listing.total - 1)].map((each) => rowOf(each).id)).toEqual(['u999/r999']);
  const query = { filter: {}, newestFirst: true };
  const { total } = await pageOfChanges(past, WHOLE_LOG, query, { offset: 500_000, limit: 25 });
  expect(total).toBe(2 * size * size);
  expect(lookUps).toBeLessThan(50 * facts.length);

  // The counts that it kept give the same page, and do not hide a fact that is dated among them.
  const deep = async () => {
    const found = await pageOfChanges(past, WHOLE_LOG, query, { offset: 1_500_000, limit: 2 });
    return [found.total, found.items.map(({ holding }) => rowOf(holding).id)];
  };
  const unseen = pastOf(past.moments.map(({ fact }) => fact));
  const { items } = await pageOfChanges(unseen, WHOLE_LOG, query, { offset: 1_500_000, limit: 2 });
  expect(await deep()).toEqual([total, items.map(({ holding }) => rowOf(holding).id)]);
  const upload = { about: 'resource', type: 'master_upload', resourceId: 'open', fields: {} };
  addFact(past, { ...upload, at: instant(-1), position: '99999' } as any);
  expect((await deep())[0]).toBe(total + size);
});
