import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { all } from '../common.suite.ts';
import { NO_STREAM, RevisionConflict, START, type EventLog, type StoredEvent } from './port.ts';

export function event(data = '{}', metadata = '{"v":1}') {
  return { id: randomUUID(), type: 'NoteTaken', data, metadata };
}

export const newStream = () => `note-${randomUUID()}`;

const numbered = (count: number) => Array.from({ length: count }, (_, n) => event(`{"n":${n}}`));

/** Gathers a subscription's events until `stop`, or the end of the test. */
export function follow(log: EventLog, after: string) {
  const stopping = new AbortController();
  const events: StoredEvent[] = [];
  const ended = (async () => {
    for await (const batch of log.subscribe(after, stopping.signal)) events.push(...batch);
  })();
  ended.catch(() => {});
  onTestFinished(() => stopping.abort());
  return { events, ended, stop: () => stopping.abort() };
}

/** The log is empty at first, and the tests share it. */
export function eventLogSuite(current: () => EventLog) {
  test('an empty log has no events and ends at the start', async () => {
    const log = current();
    expect(await log.end()).toBe(START);
    expect(await all(log.readAll())).toEqual([]);
    expect(await log.readStream('unknown')).toEqual([]);
    expect(await log.lastEvent('unknown')).toBeNull();
    await log.probe();
  });

  test.each([
    ['{"name":"Zoë 日本 🎉","nul":"\\u0000","half":"\\ud800"}', '{"hash":"abc"}'],
    ['{ "b": 1.0, "2": 1e3, "1": 12345678901234567890 }', '{"a":1}'],
    ['{"a":1}', '{ "spaced" : "\\u00e9" }'],
    ['{"__proto__":{"a":1}}', '{"verbatim":"x","constructor":1}'],
    ['{}', '{}'],
  ])('reads %s back byte for byte', async (data, metadata) => {
    const [stream, written] = [`${newStream()}-é:/x`, event(data, metadata)];
    const position = await current().append(stream, NO_STREAM, [written]);
    expect(await current().readStream(stream)).toEqual([
      { ...written, stream, revision: 0, position },
    ]);
  });

  test('refuses a wrong revision and stores none of the events', async () => {
    const [log, stream] = [current(), newStream()];
    await expect(log.append(stream, 0, [event()])).rejects.toThrow(RevisionConflict);
    await log.append(stream, NO_STREAM, numbered(2));
    for (const revision of [NO_STREAM, 0, 2]) {
      await expect(log.append(stream, revision, numbered(2))).rejects.toThrow(RevisionConflict);
    }
    expect(await log.readStream(stream)).toHaveLength(2);
  });

  test('of racing appends one wins, and others are not held up', async () => {
    const [log, stream] = [current(), newStream()];
    const streams = [...Array(10).fill(stream), newStream()];
    const appends = streams.map((name) => log.append(name, NO_STREAM, [event()]));
    const results = await Promise.allSettled(appends);
    const lost = results.flatMap((result) =>
      result.status === 'rejected' ? result.reason.name : [],
    );
    expect(lost).toEqual(Array(9).fill('RevisionConflict'));
    expect(results[10].status).toBe('fulfilled');
  });

  test('a repeated append stores nothing more and gives the same position', async () => {
    const [log, stream, events] = [current(), newStream(), numbered(3)];
    const position = await log.append(stream, NO_STREAM, events);
    await log.append(stream, 2, [event()]);
    expect(await log.append(stream, NO_STREAM, events)).toBe(position);
    expect(await log.readStream(stream)).toHaveLength(4);
  });

  test('takes an append just under 1 MiB, and refuses a larger one', async () => {
    const [log, stream] = [current(), newStream()];
    const ofSize = (bytes) => [event(JSON.stringify({ text: 'x'.repeat(bytes) }))];
    await log.append(stream, NO_STREAM, ofSize(1_040_000));
    await expect(log.append(stream, 0, ofSize(1_050_000))).rejects.toMatchObject({ status: 413 });
    await expect(log.append('$ours', NO_STREAM, [event()])).rejects.toThrow("store's own");
  });

  test('reads ranges of a long stream and of the whole log', async () => {
    const [log, stream, events] = [current(), newStream(), numbered(2100)];
    const after = await log.end();
    const last = await log.append(stream, NO_STREAM, events);
    const stored = await log.readStream(stream);
    expect(stored.map(({ id, revision }) => [id, revision])).toEqual(
      events.map(({ id }, n) => [id, n]),
    );
    expect(await log.readStream(stream, { from: 5, limit: 1200 })).toEqual(stored.slice(5, 1205));
    expect(await log.readStream(stream, { from: 2100 })).toEqual([]);
    expect(await log.readStream(stream, { limit: 0 })).toEqual([]);
    expect(await log.lastEvent(stream)).toMatchObject({ revision: 2099, position: last });

    expect((await all(log.readAll({ after }))).flat()).toEqual(stored);
    const range = { after: stored[9].position, until: stored[1500].position };
    expect((await all(log.readAll(range))).flat()).toEqual(stored.slice(10, 1501));
    expect(await all(log.readAll({ after: last }))).toEqual([]);
    expect(await all(log.readAll({ until: START }))).toEqual([]);
  });

  test('a subscription, a full read and the end agree', async () => {
    const log = current();
    const followed = follow(log, START);
    for (let n = 0; n < 20; n++) await log.append(newStream(), NO_STREAM, numbered(2));
    const events = (await all(log.readAll())).flat();
    const positions = events.map(({ position }) => position);
    await expect.poll(() => followed.events.length).toBe(events.length);
    expect(followed.events).toEqual(events);
    expect(positions).toEqual([...new Set(positions)].sort());
    expect(new Set(positions.map(({ length }) => length)).size).toBe(1);
    expect(new Set(events.map(({ type }) => type))).toEqual(new Set(['NoteTaken']));
    expect(await log.end()).toBe(positions.at(-1));
  });

  test('a subscription starts after its position, and ends on abort', async () => {
    const [log, stream] = [current(), newStream()];
    const followed = follow(log, await log.append(stream, NO_STREAM, [event()]));
    await log.append(stream, 0, [event()]);
    await expect.poll(() => followed.events.map(({ revision }) => revision)).toEqual([1]);
    followed.stop();
    await followed.ended;
  });
}
