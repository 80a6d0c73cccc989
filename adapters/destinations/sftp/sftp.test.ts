import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type OpenSsh, OPENSSH_PROGRAMS, startOpenSsh } from '../../../tests/stack/openssh.ts';
import { LOOPBACK } from '../../../tests/stack/ports.ts';
import { run } from '../../../tests/stack/processes.ts';
import { uniqueName } from '../../../tests/stack/service.ts';
import { describeWith } from '../../../tests/stack/skip.ts';
import { failureOf, fileOf, largeFile, messageOf, send } from '../fixtures.suite.ts';
import type { SftpConfig } from '../port.ts';
import { type Place, placeOnDisk, serverSuite, storageSuite } from '../storage.suite.ts';
import { checkConfig, probeDestination, readHostKey, testDestination } from '../transports.ts';

const describeOpenSsh = await describeWith(...OPENSSH_PROGRAMS);

const report = (content = 'new') => messageOf([fileOf('a.csv', content)]);

async function placeOn(server: OpenSsh): Promise<Place> {
  const folder = `${uniqueName()}/month end`;
  return placeOnDisk(server.settings(folder), join(server.home, folder));
}

describeOpenSsh('OpenSSH', () => {
  let server: OpenSsh;
  beforeAll(async () => {
    server = await startOpenSsh();
  });
  afterAll(() => server?.stop());
  const configWith = (fields: Partial<SftpConfig>) => ({ ...server.settings('in'), ...fields });

  /** Runs ssh-keygen on a file in the home, and gives the file. */
  async function keygen(content: string | null, ...args: string[]): Promise<string> {
    const file = join(server.home, uniqueName());
    if (content) writeFileSync(file, content, { mode: 0o600 });
    await run('ssh-keygen', ['-q', '-f', file, ...args]);
    return file;
  }

  storageSuite(() => placeOn(server));
  serverSuite(
    () => placeOn(server),
    () => server,
  );

  it('keeps one leftover at most, however many attempts are cut', async () => {
    const { config, unfinished } = await placeOn(server);
    for (let cuts = 0; cuts < 3; cuts++) {
      await failureOf(send(config, messageOf([largeFile('a.csv', server.halt)], { id: 'same' })));
      await server.resume();
      expect(await unfinished()).toHaveLength(1);
    }
  });

  it('takes a path as absolute, and none as the home', async () => {
    await send(configWith({ url: `${server.url}${server.home}/100%25/new` }), report('absolute'));
    await send(configWith({ url: server.url }), report('home'));
    expect(readFileSync(join(server.home, '100%/new/a.csv'), 'utf8')).toBe('absolute');
    expect(readFileSync(join(server.home, 'a.csv'), 'utf8')).toBe('home');
  });

  it("takes any of the server's host keys, as a fingerprint or as a line", async () => {
    for (const { fingerprint, line } of Object.values(server.hostKeys)) {
      for (const hostKey of [fingerprint, line]) {
        await expect(probeDestination(configWith({ hostKey }))).resolves.toBeUndefined();
      }
    }
  });

  it('says nothing about the account when it reads the host key, or finds it changed', async () => {
    const url = server.url.replace('reports@', 'unnamed@');
    const { ed25519, rsa } = server.hostKeys;
    expect(await readHostKey(url)).toBe(ed25519.fingerprint);

    const lineOf = async (...args: string[]) =>
      readFileSync(`${await keygen(null, '-N', '', ...args)}.pub`, 'utf8');
    for (const [hostKey, offered] of [
      [`SHA256:${'A'.repeat(43)}`, rsa.fingerprint],
      [await lineOf('-t', 'ed25519'), ed25519.fingerprint],
      [await lineOf('-t', 'ecdsa', '-b', '384'), ed25519.fingerprint],
    ]) {
      expect(await failureOf(send(configWith({ url, hostKey }), report()))).toMatchObject({
        message: expect.stringContaining('host key has changed'),
        temporary: false,
        detail: expect.stringContaining(offered),
        offeredHostKey: ed25519.fingerprint,
      });
    }
    expect((await failureOf(send(configWith({ url, hostKey: '' }), report()))).temporary).toBe(
      false,
    );

    expect(server.log()).not.toContain('unnamed');

    // With the right key, the same name does reach the log.
    await failureOf(probeDestination(configWith({ url })));
    await expect.poll(() => server.log()).toContain('unnamed');
  });

  it('signs in with a private key, with or without a passphrase', async () => {
    const { privateKey } = server;
    await probeDestination(configWith({ password: undefined, privateKey }));

    const locked = await keygen(privateKey, '-p', '-a', '1', '-N', 'open sesame');
    const config = configWith({ password: undefined, privateKey: readFileSync(locked, 'utf8') });
    await probeDestination({ ...config, passphrase: 'open sesame' });
    expect(await checkConfig(config)).toEqual({
      privateKey: 'The private key needs its passphrase',
    });
    expect(await checkConfig({ ...config, passphrase: 'wrong' })).toEqual({
      privateKey: 'The passphrase does not open the private key',
    });
    const slow = readFileSync(await keygen(privateKey, '-p', '-a', '101', '-N', 'sesame'), 'utf8');
    expect((await checkConfig({ ...config, privateKey: slow })).privateKey).toContain('too slow');
    expect(await checkConfig({ ...config, privateKey: server.hostKeys.rsa.line })).toEqual({
      privateKey: 'This is a public key. Enter the private key',
    });
  });

  it('takes a refused sign-in and a folder that it may not write to as temporary', async () => {
    expect(await failureOf(send(configWith({ password: 'wrong' }), report()))).toMatchObject({
      message: 'The server refused the sign-in',
      isRefusedSignIn: true,
      temporary: true,
    });
    mkdirSync(join(server.home, 'closed'), { mode: 0o555 });
    expect(await failureOf(send(server.settings('closed'), report()))).toMatchObject({
      message: 'The account may not write to the folder',
      temporary: true,
    });
    expect(await failureOf(send(server.settings('closed/new'), report()))).toMatchObject({
      message: 'The folder is missing, and could not be made',
      temporary: true,
    });
  });

  it("does not move a folder that has the file's name", async () => {
    await send(server.settings('clash/a.csv'), report());
    expect(await failureOf(send(server.settings('clash'), report()))).toMatchObject({
      message: "A folder has the file's name",
      temporary: false,
    });
    expect(readdirSync(join(server.home, 'clash'))).toEqual(['a.csv']);
    expect(statSync(join(server.home, 'clash/a.csv')).isDirectory()).toBe(true);
  });

  describe("without OpenSSH's own extensions", () => {
    let plain: OpenSsh;
    beforeAll(async () => {
      plain = await startOpenSsh({ denied: ['posix-rename', 'fsync'] });
    });
    afterAll(() => plain?.stop());
    storageSuite(() => placeOn(plain));
  });

  it('delivers to a drop folder that can be neither listed nor emptied', async () => {
    const drop = await startOpenSsh({ denied: ['opendir', 'remove'] });
    onTestFinished(drop.stop);
    const { config, read } = await placeOn(drop);
    await send(config, report());
    expect(String(await read('a.csv'))).toBe('new');
    expect(await testDestination(config)).toMatch(/could not be removed: almanac-test-\w+\.txt$/);
  });
});

// OpenSSH prompts only through PAM, which needs an account on the machine.
it('answers a prompt for the password, and says so if the account has no SFTP', async () => {
  const key = ssh2.utils.generateKeyPairSync('ecdsa', { bits: 256 });
  const answers: string[][] = [];
  const server = new ssh2.Server({ hostKeys: [key.private] }, (client) => {
    client.on('error', () => {});
    client.on('authentication', (attempt) => {
      if (attempt.method !== 'keyboard-interactive') return attempt.reject();
      attempt.prompt([{ prompt: 'Password: ', echo: false }], (given) => {
        answers.push(given);
        attempt.accept();
      });
    });
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  onTestFinished(() => void server.close());
  const url = `sftp://me@${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const config = { type: 'sftp', url, password: 'sesame', hostKey: key.public } as const;
  expect((await failureOf(send(config, report()))).message).toBe('The server did not start SFTP');
  expect(answers).toEqual([['sesame']]);
});
