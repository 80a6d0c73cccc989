import { once } from 'node:events';
import { appendFile, chown, stat, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Certificate, makeCertificate } from '../../tests/stack/certificate.ts';
import { type DatabaseServer, startPostgres } from '../../tests/stack/postgres.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { postgresAt } from '../../tests/uploads/helpers.ts';
import { harness, type Subject } from '../harness.suite.ts';
import { openWarehouse } from '../open.ts';
import { message } from './messages.ts';

async function open(url: string) {
  const warehouse = await openWarehouse({ url, mayReadFiles: true });
  return { warehouse, ...harness(() => ({ warehouse }) as Subject) };
}

(await describeWith('postgres', 'openssl'))('PostgreSQL with TLS', () => {
  const IS_ENCRYPTED = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
  let server: DatabaseServer;
  let certificate: Certificate;
  let folder: string;

  const as = (user: string, parameters: Record<string, string>) => {
    const query = new URLSearchParams(parameters);
    return open(`postgres://${user}:secret@127.0.0.1:${server.port}/postgres?${query}`);
  };

  beforeAll(async () => {
    [server, certificate] = await Promise.all([startPostgres(), makeCertificate()]);
    const sql = postgresAt(server.url);
    await sql(`SET password_encryption = 'scram-sha-256'; CREATE USER ann PASSWORD 'secret';
      CREATE USER localhost; CREATE TABLE notes (note text); GRANT ALL ON notes TO ann`);
    [[folder]] = await sql('SHOW data_directory');
    const { uid, gid } = await stat(folder);
    const files = { 'server.crt': certificate.cert, 'server.key': certificate.key };
    for (const [name, text] of Object.entries(files)) {
      await writeFile(join(folder, name), text, { mode: 0o600 });
      await chown(join(folder, name), uid, gid);
    }
    await appendFile(join(folder, 'postgresql.conf'), "ssl = on\nssl_ca_file = 'server.crt'\n");
    const rules = [
      'host all postgres all trust',
      'hostssl all localhost all cert',
      'host all ann all scram-sha-256',
    ];
    await writeFile(join(folder, 'pg_hba.conf'), rules.join('\n'));
    await server.halt();
    await server.resume();
  });
  afterAll(() => server?.stop());

  test.each([
    [{ sslmode: 'disable' }, 'false'],
    [{ sslmode: 'prefer' }, 'true'],
    [{ sslmode: 'require' }, 'true'],
    [{ sslmode: 'require', channel_binding: 'disable' }, 'true'],
  ])('signs in by password with %o', async (parameters, isEncrypted) => {
    expect(await (await as('ann', parameters)).rows(IS_ENCRYPTED)).toEqual([[isEncrypted]]);
  });

  test("checks the server's certificate, and shows its own", async () => {
    const { cert, key } = certificate;
    const trusting = await as('localhost', { sslrootcert: cert, sslcert: cert, sslkey: key });
    expect(await trusting.rows(IS_ENCRYPTED)).toEqual([['true']]);
    const doubting = await as('ann', { sslmode: 'verify-full' });
    expect((await doubting.failure('SELECT 1')).cause.message).toMatch(/self.signed/);
  });

  test('loads, streams and shortens an error through the encryption', async () => {
    const { load, rows, failure } = await as('ann', { sslmode: 'require' });
    const notes = Array.from({ length: 5000 }, (_, index) => [String(index).repeat(100)]);
    expect(await load('notes', ['note'], notes)).toMatchObject({ inserted: 5000 });
    expect(await rows('SELECT note FROM notes')).toEqual(notes);
    const { message } = await failure("SELECT repeat('x', 3000000)::int");
    expect(message).toMatch(/^invalid input syntax.{600,900}\(shortened\).{200,300}$/);
  });
});

describe('a stand-in for a server with odd answers', () => {
  const of = (kind: string, body: Buffer) => message(kind.charCodeAt(0), body);

  /** Gives the answers in turn, one to each thing that the client sends. */
  async function answering(answers: Buffer[], sslmode = 'disable') {
    const server = createServer((socket) => {
      socket.on('data', () => socket.write(answers.shift() ?? '')).on('error', () => undefined);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const { port } = server.address() as AddressInfo;
    return open(`postgres://ann@127.0.0.1:${port}/sales?sslmode=${sslmode}`);
  }

  test.each([
    ['a web page', Buffer.from('HTTP/1.1 400 Bad Request\r\n\r\n'), 'Check the host and port'],
    ['a request for a Kerberos ticket', of('R', Buffer.of(0, 0, 0, 7)), 'message type 7'],
    ['a long refusal', of('E', Buffer.from(`C28000\0M${'x'.repeat(1e6)}\0\0`)), '(shortened)'],
  ])('%s is an outage with a short cause', async (_, answer, words) => {
    const error = await (await answering([answer])).failure('SELECT 1');
    expect(error.name).toBe('Unavailable');
    expect(error.cause.message).toContain(words);
    expect(error.cause.message.length).toBeLessThan(1000);
  });

  test('bytes in the clear after the consent to TLS are refused', async () => {
    const { failure } = await answering([Buffer.from('SR')], 'prefer');
    expect((await failure('SELECT 1')).cause.message).toContain('establishing an SSL connection');
  });

  test('a list of tables past the limit is refused', async () => {
    const signedIn = Buffer.concat([of('R', Buffer.alloc(4)), of('Z', Buffer.from('I'))]);
    const noColumns = Buffer.alloc(2);
    const rows = Array(33).fill(of('D', Buffer.alloc(2 ** 20)));
    const { warehouse } = await answering([signedIn, Buffer.concat([of('T', noColumns), ...rows])]);
    await expect(warehouse.tables()).rejects.toThrow('larger than the limit of 32 MB');
  });
});
