import { createHmac, hkdfSync } from 'node:crypto';
import { afterEach, expect, it } from 'vitest';
import { upcasts } from '../../contracts/events.ts';
import { deriveKeys } from '../keys.ts';
import { causedBy } from './cause.ts';
import { EMPTY, unwrap, wrap } from './envelope.ts';

const SECRET = 'x'.repeat(32);
const keys = deriveKeys(SECRET);
const signIn = { type: 'UserSignedIn', data: { userId: 'USR0001', username: 'zoë' } } as const;
const cause = { ...causedBy(), at: '2030-01-01T00:00:00.000Z' };
const stored = (event) => ({ ...event, stream: 's', revision: 0, position: '1' });

afterEach(() => void delete upcasts.UserSignedIn);

it('chains hashes as the manual says, so that anyone with the key can check them', () => {
  const subkey = Buffer.from(hkdfSync('sha256', SECRET, 'almanac', 'event-hash', 32));
  let previous = '';
  for (const [revision, { id, type, data, metadata }] of wrap(
    keys,
    's',
    EMPTY,
    [signIn, signIn],
    cause,
  ).entries()) {
    const { hash, ...rest } = JSON.parse(metadata);
    expect(Object.keys(rest)).toEqual(['schemaVersion', 'at', 'actor', 'commandId', 'keyId']);
    const input = JSON.stringify(['s', revision, previous, id, type, data, JSON.stringify(rest)]);
    expect(hash).toBe(createHmac('sha256', subkey).update(input).digest('hex'));
    previous = hash;
  }
});

it('evens out a small step back within a stream, and keeps the time after a large one', () => {
  const tip = { revision: 3, hash: 'h', at: '2030-01-01T12:00:00.000Z' };
  const dated = (at) => unwrap(stored(wrap(keys, 's', tip, [signIn], { ...cause, at })[0]));
  expect(dated('2030-01-01T11:55:00.000Z').at).toBe(tip.at);
  expect(dated('2030-01-01T11:54:59.999Z').at).toBe('2030-01-01T11:54:59.999Z');
});

it('stores only what the schema names', () => {
  const careless = { ...signIn, data: { ...signIn.data, password: 'secret' } };
  expect(JSON.parse(wrap(keys, 's', EMPTY, [careless], cause)[0].data)).toEqual(signIn.data);
});

it('upcasts an older version, and refuses a newer version or an unknown type', () => {
  const [first] = wrap(keys, 's', EMPTY, [signIn], cause);
  upcasts.UserSignedIn = [(data: any) => ({ ...data, username: data.username.toUpperCase() })];
  const [second] = wrap(keys, 's', EMPTY, [signIn], cause);
  expect([first, second].map((event) => (unwrap(stored(event)).data as any).username)).toEqual([
    'ZOË',
    'zoë',
  ]);

  delete upcasts.UserSignedIn;
  expect(() => unwrap(stored(second))).toThrow(
    '(UserSignedIn, version 2) is unknown to this version',
  );
  expect(() => unwrap(stored({ ...first, type: 'constructor' }))).toThrow(
    'unknown to this version',
  );
});
