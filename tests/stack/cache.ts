import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'almanac');

/** Fills `folder` once, however many processes ask at the same time. */
export async function installOnce(folder: string, install: () => Promise<unknown>): Promise<void> {
  if (isInstalled(folder)) return;
  await mkdir(dirname(folder), { recursive: true });
  const lock = `${folder}.lock`;
  while (!(await takeLock(lock))) await sleep(250);
  try {
    if (isInstalled(folder)) return;
    // Whatever is there was left by an install that did not finish.
    await rm(folder, { recursive: true, force: true });
    await install();
    await writeFile(marker(folder), '');
  } finally {
    await rm(lock, { force: true });
  }
}

export function isInstalled(folder: string): boolean {
  return existsSync(marker(folder));
}

function marker(folder: string): string {
  return join(folder, '.installed');
}

async function takeLock(lock: string): Promise<boolean> {
  try {
    await writeFile(lock, `${process.pid}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const holder = Number(await readFile(lock, 'utf8').catch(() => ''));
    if (holder && !isAlive(holder)) await rm(lock, { force: true });
    return false;
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
