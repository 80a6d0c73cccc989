import fc from 'fast-check';
import { expect, it } from 'vitest';
import { s3Address, sftpAddress } from './addresses.ts';
import { checkConfig } from './check-config.ts';
import type { DestinationConfig } from './port.ts';
import { readPin } from './sftp/host-key.ts';

const FINGERPRINT = `SHA256:${'A'.repeat(43)}`;
const KEY = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), Buffer.alloc(32)]);
const LINE = `ssh-ed25519 ${KEY.toString('base64')}`;

const GOOD = {
  folder: { type: 'folder', root: '/srv/export', path: 'finance' },
  sftp: { type: 'sftp', url: 'sftp://me@files.example/in', password: 'x', hostKey: LINE },
  s3: {
    type: 's3',
    url: 'https://minio.example/bucket/in',
    region: 'eu-west-1',
    accessKeyId: 'id',
    secretAccessKey: 'x',
  },
  slack: { type: 'slack', url: 'https://chat.example/services/a' },
  webhook: { type: 'webhook', url: 'http://erp.example:8080/in?a=b', secret: 'x' },
} satisfies Record<string, DestinationConfig>;

it.each(Object.values(GOOD))('accepts good settings of $type', async (config) => {
  expect(await checkConfig(config)).toEqual({});
});

it.each([
  ['folder', 'path', '../export-not', 'inside EXPORT_DIR'],
  ['folder', 'path', 'a\0', 'control character'],
  ['folder', 'path', 'a'.repeat(1001), 'at most 1000'],
  ['sftp', 'url', '', 'URL is required'],
  ['sftp', 'url', 'ftp://me@files.example', 'sftp://user@host/path'],
  ['sftp', 'url', 'sftp://files.example/in', 'Name the user'],
  ['sftp', 'url', 'sftp://me:hunter2@files.example', 'its own field'],
  ['sftp', 'url', 'sftp://me@files.example/100%', 'write % as %25'],
  ['sftp', 'url', 'sftp://me@files.example/#1', '# as %23'],
  ['sftp', 'password', '', 'is required'],
  ['sftp', 'privateKey', 'hunter2', 'cannot be read'],
  ['sftp', 'hostKey', 'MD5:00:11', 'SHA256'],
  ['sftp', 'hostKey', `@revoked files.example ${LINE}`, 'SHA256'],
  ['sftp', 'hostKey', `${LINE}\n${LINE}`, 'one host key'],
  ['s3', 'url', 'http://minio:9000', 'must name a bucket'],
  ['s3', 'url', 'https://s3.eu-west-1.example/', 'must name a bucket'],
  ['s3', 'url', 'https://minio.example/bucket/..%2Fother', 'cannot hold a slash'],
  ['s3', 'url', 'https://id:hunter2@minio.example/bucket', 'their own fields'],
  ['s3', 'region', 'a.example/', 'such as us-east-1'],
  ['s3', 'accessKeyId', 'id\n', 'without spaces'],
  ['slack', 'url', 'file:///hunter2', 'https://'],
  ['slack', 'url', 'https://hunter2@chat.example', 'cannot hold a user'],
  ['slack', 'url', `https://chat.example/${'a'.repeat(2000)}`, 'at most 2000'],
  ['webhook', 'secret', '', 'Secret is required'],
] as const)(
  "refuses a wrong %s's %s (%#), without quoting it",
  async (type, field, value, words) => {
    const errors = await checkConfig({ ...GOOD[type], [field]: value });
    expect(errors).toEqual({ [field]: expect.stringContaining(words) });
    expect(errors[field]).not.toMatch(/hunter2|\.example/);
  },
);

it("reads an SFTP URL's path as absolute, or from the home", () => {
  const folders = ['', '/', '/in/', '/~', '/~/in/a%20b'].map(
    (path) => sftpAddress(`sftp://me@files.example${path}`).folder,
  );
  expect(folders).toEqual(['.', '/', '/in', '.', './in/a b']);
  expect(sftpAddress('sftp://me%40corp@[::1]:2222')).toMatchObject({
    username: 'me@corp',
    host: '::1',
    port: 2222,
  });
});

it("turns s3:// into AWS's endpoint for the region", () => {
  expect(s3Address('s3://books/in/', 'eu-west-1')).toEqual({
    origin: 'https://books.s3.eu-west-1.amazonaws.com',
    steps: ['in'],
  });
  expect(s3Address('s3://our.books', 'eu-west-1')).toEqual({
    origin: 'https://s3.eu-west-1.amazonaws.com',
    steps: ['our.books'],
  });
});

it('reads a host key as ssh-keygen and known_hosts give it', () => {
  expect(readPin(`256 ${FINGERPRINT}= root@files (ED25519)\n`).fingerprint).toBe(FINGERPRINT);
  expect(readPin(`[files.example]:2222 ${LINE}`)).toEqual(readPin(`${LINE} a comment`));
});

it('answers mutated settings with errors by field, and never throws', async () => {
  const header =
    'openssh-key-v1\0\0\0\0\x0aaes256-ctr\0\0\0\x06bcrypt\0\0\0\x09\0\0\0\x01s\0\0\0\x01';
  const privateKey = ['BEGIN', 'END']
    .map((edge) => `-----${edge} OPENSSH PRIVATE KEY-----`)
    .join(`\n${Buffer.from(header).toString('base64')}\n`);
  const fields = [...Object.values(GOOD), { ...GOOD.sftp, privateKey }].flatMap((config) =>
    Object.entries(config)
      .filter(([field]) => field !== 'type')
      .map(([field, value]) => ({ config, field, value })),
  );
  const noise = fc.string({ unit: fc.constantFrom(...'%/\\:@[]?#.~ \n\0A=é', '\ud800') });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...fields), fc.nat(150), noise, async (target, at, text) => {
      const { config, field, value } = target;
      const cut = at % value.length;
      const mutated = value.slice(0, cut) + text + value.slice(cut + 1);
      const errors = await checkConfig({ ...config, [field]: mutated });
      expect(Object.keys(config)).toEqual(expect.arrayContaining(Object.keys(errors)));
    }),
    { seed: 18, numRuns: 2000 },
  );
});
