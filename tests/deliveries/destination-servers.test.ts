// A report on its way to real OpenSSH and MinIO servers, which are restarted under it.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { deliveryWhen, newAutoMail } from '../harness/mail.ts';
import { csvRows, MARCH } from '../harness/reports.ts';
import { startServer } from '../harness/server.ts';
import { MINIO_PROGRAMS, startMinio } from '../stack/minio.ts';
import { OPENSSH_PROGRAMS, startOpenSsh } from '../stack/openssh.ts';
import { LOOPBACK } from '../stack/ports.ts';
import type { Service } from '../stack/service.ts';
import { describeWith } from '../stack/skip.ts';

const describeServers = await describeWith(...OPENSSH_PROGRAMS, ...MINIO_PROGRAMS);

/** About 12 MB of CSV, so that the cut falls in S3's second part. */
const ROWS = 12_000;
const CUT_AFTER_BYTES = 9 * 1024 * 1024;
const QUERY = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${ROWS})
  SELECT i, printf('line %01000d', i) AS text FROM n`;

/**
 * Passes connections on to a server, and kills and restarts it in mid-transfer. `seen` settles with
 * what `look` finds on the restarted server, before any new connection gets through.
 */
async function restarting<Found>(server: Service, look: () => Found | Promise<Found>) {
  const { promise: seen, resolve } = withResolver<Found>();
  let passedBytes = 0;
  let stage: 'before' | 'restarting' | 'after' = 'before';

  async function restart(client: Socket): Promise<Found> {
    stage = 'restarting';
    client.unpipe();
    await server.halt();
    await server.resume();
    const found = await look();
    stage = 'after';
    return found;
  }

  const relay = createServer((client) => {
    if (stage === 'restarting') return void client.destroy();
    const upstream = connect(server.port, LOOPBACK);
    client.pipe(upstream).pipe(client);
    client.on('error', () => {}).on('close', () => upstream.destroy());
    upstream.on('error', () => {}).on('close', () => client.destroy());
    client.on('data', ({ length }) => {
      passedBytes += length;
      if (stage === 'before' && passedBytes > CUT_AFTER_BYTES) resolve(restart(client));
    });
  });
  await once(relay.listen(0, LOOPBACK), 'listening');
  onTestFinished(() => void relay.close());
  const { port } = relay.address() as AddressInfo;
  return { seen, relayed: (url: string) => url.replace(`:${server.port}`, `:${port}`) };
}

function withResolver<T>() {
  let resolve: (value: Promise<T>) => void;
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}

describeServers('a report that goes to SFTP and S3', () => {
  it('arrives whole, though both servers are restarted in mid-transfer', async () => {
    const [ssh, minio, server] = await Promise.all([startOpenSsh(), startMinio(), startServer()]);
    onTestFinished(async () => {
      await server.stop();
      await Promise.all([ssh.stop(), minio.stop()]);
    });
    const admin = await server.admin();
    const bucket = await minio.newBucket();
    const folder = join(ssh.home, 'in');

    const toSsh = await restarting(ssh, () => readdirSync(folder));
    const toMinio = await restarting(minio, async () => ({
      keys: await bucket.keys(),
      unfinished: await bucket.unfinished('in/ledger.csv'),
    }));
    const destinations = [];
    for (const [settings, { relayed }] of [
      [ssh.settings('in'), toSsh],
      [bucket.settings('in'), toMinio],
    ] as const) {
      const fields = { ...settings, name: settings.type, url: relayed(settings.url) };
      const { id } = await admin.ok('POST', '/admin/destinations', fields);
      expect(await admin.ok('POST', `/admin/destinations/${id}/test`)).toMatchObject({ ok: true });
      destinations.push({ destinationId: id, formats: ['csv'] });
    }
    const fields = { query: QUERY, mailTo: [], fileName: 'ledger', destinations };
    const report = await newAutoMail(admin, fields);
    const { id } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH);

    // Each server held part of the file, and none under its name.
    expect(await toSsh.seen).toEqual([expect.stringMatching(/^\.almanac-.*\.tmp$/)]);
    expect(await toMinio.seen).toEqual({ keys: [], unfinished: ['in/ledger.csv'] });

    const { retryAt } = await deliveryWhen(admin, id, ['retrying', 'sent']);
    if (retryAt) server.clock.advanceTo(retryAt);
    expect(await deliveryWhen(admin, id)).toMatchObject({
      status: 'sent',
      destinations: [
        { name: 'sftp', status: 'sent', error: null },
        { name: 's3', status: 'sent', error: null },
      ],
    });

    expect(readdirSync(folder)).toEqual(['ledger.csv']);
    expect(await bucket.keys()).toEqual(['in/ledger.csv']);
    expect(await bucket.unfinished('in/ledger.csv')).toEqual([]);
    const file = readFileSync(join(folder, 'ledger.csv'));
    expect(file.equals(await bucket.read('in/ledger.csv'))).toBe(true);
    const [header, ...rows] = csvRows(file);
    expect([header, rows.length]).toEqual([['i', 'text'], ROWS]);
    const firstWrong = rows.findIndex(
      ([i, text], at) => i !== `${at + 1}` || text !== `line ${i.padStart(1000, '0')}`,
    );
    expect(firstWrong).toBe(-1);
  });
});
