import { expect, it } from 'vitest';
import { deriveKeys } from './keys.ts';

const [keys, others] = ['a', 'b'].map((letter) => deriveKeys(letter.repeat(32)));

it('signs differently for each use, key and split of the parts', () => {
  const signatures = [
    keys.sign('token', 'ab'),
    keys.sign('command', 'ab'),
    others.sign('token', 'ab'),
    keys.sign('token', 'a', 'b'),
  ];
  expect(new Set(signatures).size).toBe(4);
});

it('decrypts only with its own key, and notices an alteration', () => {
  const sealed = keys.encrypt('pässword');
  expect([keys.decrypt(sealed), others.decrypt(sealed)]).toEqual(['pässword', null]);
  expect(keys.encrypt('pässword')).not.toBe(sealed);
  const flipped = sealed.at(-5) === 'A' ? 'B' : 'A';
  expect(() => keys.decrypt(sealed.slice(0, -5) + flipped + sealed.slice(-4))).toThrow();
  expect(() => keys.decrypt(sealed.replace('v1', 'v2'))).toThrow('newer version');
});
