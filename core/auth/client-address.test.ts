import { expect, test } from 'vitest';
import { clientAddress } from './client-address.ts';

test.each([
  ['203.0.113.9', '203.0.113.9'],
  ['203.0.113.9:50123', '203.0.113.9'],
  ['::ffff:203.0.113.9', '203.0.113.9'],
  ['0:0:0:0:0:FFFF:cb00:7109', '203.0.113.9'],
  ['2001:DB8:0:7:1:2:3:4', '2001:db8:0:7::/64'],
  ['[2001:0db8::7:0:0:0:9]:443', '2001:db8:0:7::/64'],
  ['2001:db8::', '2001:db8:0:0::/64'],
  ['fe80::1%eth0', 'fe80:0:0:0::/64'],
  ['::', '0:0:0:0::/64'],
  ['unknown', 'unknown'],
  ['', ''],
])('%j counts as %j', (ip, expected) => {
  expect(clientAddress(ip)).toBe(expected);
});

test('gives a short text for any address with a character changed or left out', () => {
  const lengths = ['[2001:db8::7:1.2.3.4%e]:80', '::ffff:203.0.113.9', '1:2:3:4:5:6:7:8'].flatMap(
    (ip) =>
      [...ip].flatMap((_, at) =>
        ['', ':', '::', '.', '%', ']', '0', 'f'.repeat(99)].map(
          (text) => clientAddress(ip.slice(0, at) + text + ip.slice(at + 1)).length,
        ),
      ),
  );
  expect(Math.max(...lengths)).toBe(64);
});
