import { expect, it, vi } from 'vitest';
import { SYSTEM } from '../../contracts/envelope.ts';
import { dataSourceDecider } from '../../domain/data-sources.ts';
import { embeddedCore } from '../../tests/harness/embedded-core.ts';
import { causedBy, repeatableCause } from './cause.ts';

const STREAM = 'data_source-s';
const definition = { name: '0', dialect: 'postgres', database: 'sales', secretId: 'x' } as const;
const rename = (name: string) => ({ type: 'Edit', changes: { name } }) as const;

async function setUp() {
  const core = await embeddedCore();
  const execute = (command, cause = causedBy()) =>
    core.journal.execute(STREAM, dataSourceDecider, command, cause);
  const keyed = (body: string) =>
    repeatableCause(core.keys, { actor: SYSTEM, route: 'PUT', key: 'k', body });
  await execute({ type: 'Add', id: 's', definition });
  return { core, execute, keyed };
}

it('gives a repeat the first events and the present state, and does not prepare it again', async () => {
  const { execute, keyed } = await setUp();
  const prepare = vi.fn(() => rename('first'));
  const first = await execute(prepare, keyed('body'));
  await execute(rename('later'));
  const repeat = await execute(prepare, keyed('body'));
  expect(prepare).toHaveBeenCalledOnce();
  expect([first.repeated, repeat.repeated]).toEqual([false, true]);
  expect(repeat.events.map(({ id }) => id)).toEqual([first.events[0].id]);
  expect(repeat.state.definition.name).toBe('later');
  await expect(execute(prepare, keyed('another body'))).rejects.toThrow('already used');
});

it('appends once when a repeat on another server overtakes the command', async () => {
  const { core, execute, keyed } = await setUp();
  const other = await embeddedCore(core.dataDir);
  const slow = await execute(async () => {
    await other.journal.execute(STREAM, dataSourceDecider, rename('quick'), keyed('body'));
    return rename('slow');
  }, keyed('body'));
  expect(slow).toMatchObject({
    repeated: true,
    state: { version: 2, definition: { name: 'quick' } },
  });
});

it('decides again on what another writer has appended', async () => {
  const { core, execute } = await setUp();
  const stream = core.journal.open(STREAM, dataSourceDecider, { soleWriter: true });
  await stream.refresh();
  await execute(rename('other'));
  const { events } = await stream.execute(dataSourceDecider, rename('mine'), causedBy());
  expect(events).toMatchObject([{ revision: 2, data: { version: 3, before: { name: 'other' } } }]);
});
