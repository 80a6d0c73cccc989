import { expect, it, vi } from 'vitest';
import { causedBy } from '../../core/journal/cause.ts';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { project } from './fold.ts';
import { projectionFailure, startProjector } from './projector.ts';
import { readModels } from './read-models.ts';
import { rebuild } from './rebuild.ts';

/** Counting is the least forgiving thing to project: any event applied twice or lost shows. */
const signIns = (version = 1, check = (_event) => {}) => ({
  name: 'signIns',
  version,
  indexes: [],
  changes(event) {
    check(event);
    return [
      { id: event.data.userId, apply: (record) => ({ count: (record?.count ?? 0) + version }) },
    ];
  },
});

const signIn = (core, username = 'a') =>
  core.journal.record(
    'activity-a',
    [{ type: 'UserSignedIn', data: { userId: 'a', username } }],
    causedBy(),
  );
const countIn = async (core, projection) =>
  (await readModels(core, [projection]).get<any>(projection, ['a']))[0]?.count;
const options = (projection) => ({ projections: [projection], installationId: 'i' });

it('is not corrupted by a repeated batch, nor by a projector that stalls between its read and its write', async () => {
  const core = await embeddedCore();
  const projection = signIns();
  await rebuild(core, options(projection));
  for (let n = 0; n < 5; n++) await signIn(core);
  const events = await core.log.readStream('activity-a');
  const generation = core.reads.generation((await core.reads.head()).generation);

  const stalled = {
    ...generation,
    async put(collection, docs) {
      for (const _twice of [1, 2]) await project(generation, [projection], events);
      await generation.put(collection, docs);
    },
  };
  await project(stalled, [projection], events.slice(0, 2));
  expect(await countIn(core, projection)).toBe(5);
});

it('stops at an event that it cannot handle, says so, and goes on once it can', async () => {
  const core = await embeddedCore();
  const check = vi.fn((event) => {
    if (event.data.username === 'odd') throw new Error('cannot read it');
  });
  const projection = signIns(1, check);
  await signIn(core);
  startProjector(core, options(projection));
  await expect.poll(() => countIn(core, projection)).toBe(1);
  await signIn(core, 'odd');
  await signIn(core);
  await expect
    .poll(() => projectionFailure(core))
    .toBe('Projections are stopped at UserSignedIn, revision 1 of activity-a: cannot read it');
  expect(await countIn(core, projection)).toBe(1);

  check.mockImplementation(() => {});
  await expect
    .poll(async () => [await countIn(core, projection), await projectionFailure(core)])
    .toEqual([3, null]);
});

it("rebuilds another version's read models by itself, and follows a rebuild made beside it", async () => {
  const core = await embeddedCore();
  await signIn(core);
  await rebuild(core, options(signIns(1)));
  const newer = signIns(10);
  await expect(countIn(core, newer)).rejects.toThrow('being built');
  startProjector(core, options(newer));
  await expect.poll(() => countIn(core, newer)).toBe(10);

  await Promise.all([rebuild(core, options(newer)), signIn(core)]);
  await signIn(core);
  await expect.poll(() => countIn(core, newer)).toBe(30);
  expect(await core.reads.generations()).toHaveLength(1);
});
