import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { ENTRY, spawnServer } from '../harness/process.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { temporaryFolder } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';

const DISK_MB = 24;

/** A small disk in memory, mounted where only the processes that join its namespace see it. */
async function smallDisk() {
  const folder = temporaryFolder();
  const script = `mount -t tmpfs -o size=${DISK_MB}m none "$1" && echo mounted && read _`;
  const holder = spawn('unshare', ['-rm', 'sh', '-c', script, 'sh', folder]);
  await once(holder.stdout, 'data');
  const filler = `/proc/${holder.pid}/root${folder}/filler`;
  return {
    folder,
    join: ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(DISK_MB << 20))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
    remove: () => void holder.kill(),
  };
}

(await describeWith('unshare'))('a full disk', () => {
  it('gives a clear error, loses nothing that was answered, and needs no restart', async ({
    onTestFinished,
  }) => {
    const disk = await smallDisk();
    onTestFinished(disk.remove);
    const server = await spawnServer({
      env: { DATA_DIR: disk.folder },
      command: [...disk.join, process.execPath, ...ENTRY],
    });
    onTestFinished(() => server.stop());
    const admin = await server.admin();
    const huge = await newReport(
      admin,
      'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40) SELECT hex(zeroblob(500000)) FROM n',
    );
    expect(await runToEnd(admin, huge.id)).toMatchObject({
      status: 'failed',
      errorDetail: expect.stringMatching(/disk is full/),
    });

    disk.fill();
    const answered = [huge.id];
    const create = () =>
      admin.post('/reports/instant', { name: 'Large', query: `SELECT '${'x'.repeat(90_000)}'` });
    let answer = await create();
    while (answer.status === 201 && answered.push(answer.body.id) < 100) answer = await create();
    expect(answer).toMatchObject({ status: 507, body: { code: 'disk_full' } });
    expect((await admin.get(`/reports/instant/${huge.id}`)).status).toBe(200);
    expect((await admin.post('/admin/backup')).status).toBe(507);

    disk.free();
    answered.push((await newReport(admin, 'SELECT 1')).id);
    const listed = async () => (await admin.list('/reports/instant')).reports.map(({ id }) => id);
    await expect.poll(listed).toEqual(answered);
    await server.halt();
    await server.resume();
    expect(await listed()).toEqual(answered);
    expect((await admin.ok('POST', '/audit/verify')).intact).toBe(true);
  });
});
