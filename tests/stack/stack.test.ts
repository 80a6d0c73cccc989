import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, chmodSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { isListening } from './ports.ts';
import { describeWith } from './skip.ts';

/** Starts a command with a temporary folder of its own, and reads its output up to `lastLine`. */
async function startUntil(lastLine: string, command: string, args: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'almanac-stack-test-'));
  chmodSync(folder, 0o755);
  const child = spawn(command, args, {
    env: { ...process.env, TMPDIR: folder, EVENTSTORE_URL: '' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => {
    child.kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const errors = child.stderr.toArray();
  const dataFolders = () => readdirSync(folder).filter((name) => name.startsWith('almanac-'));
  const lines: string[] = [];
  for await (const line of createInterface(child.stdout)) {
    if (line === lastLine) return { child, lines, dataFolders };
    lines.push(line);
  }
  throw new Error(`${command} ended early: ${Buffer.concat(await errors)}`);
}

const describeStack = await describeWith('postgres', 'mongodb', 'kafka', 'mailpit');

describeStack('the stack', () => {
  test('prints its settings, and stops every service when npm gets SIGTERM', async () => {
    const args = ['run', 'stack', '--', '--temporary'];
    const { child, lines, dataFolders } = await startUntil('stack ready', 'npm', args);
    const settings = lines.filter((line) => /^[A-Z_]+=/.test(line));
    expect(settings.map((line) => line.split('=')[0])).toEqual([
      'EVENTSTORE_URL',
      'MONGODB_URL',
      'KAFKA_BROKERS',
      'WAREHOUSE_URL',
      'SMTP_URL',
      'SECRET_KEY',
    ]);
    expect(lines).toContainEqual(expect.stringMatching(/^# Kafka: (Apache|librdkafka)/));
    const ports = settings.slice(0, 5).map((line) => Number(/127\.0\.0\.1:(\d+)/.exec(line)?.[1]));
    expect(await Promise.all(ports.map(isListening))).not.toContain(false);
    expect(dataFolders()).not.toEqual([]);

    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect(await Promise.all(ports.map(isListening))).not.toContain(true);
    expect(dataFolders()).toEqual([]);
  });

  test('leaves no server or data behind when its owner is killed', async () => {
    const script = `
      const { startMailpit } = await import('./tests/stack/mailpit.ts');
      console.log(String((await startMailpit()).port) + '\\nready');`;
    const args = ['--import', 'tsx', '--input-type=module', '--eval', script];
    const { child, lines, dataFolders } = await startUntil('ready', process.execPath, args);
    const port = Number(lines[0]);
    expect(await isListening(port)).toBe(true);

    child.kill('SIGKILL');
    await expect.poll(() => isListening(port)).toBe(false);
    await expect.poll(dataFolders).toEqual([]);
  });
});
