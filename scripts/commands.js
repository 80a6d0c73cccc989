// These scripts run before anything is installed, so they are plain JavaScript on Node's own modules.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const children = new Set();
let interrupted = false;

function passOn(signal) {
  interrupted = true;
  for (const child of children) child.kill(signal);
}

/** The path of an installed package's command. */
export function tool(name) {
  return join(ROOT, 'node_modules', '.bin', name);
}

/** Runs a command in the project's folder, passes stop signals on to it, and rejects if it fails. */
export function run(command, args, { env, stdio = 'inherit' } = {}) {
  if (interrupted) return Promise.reject(new Error('Interrupted.'));
  const child = spawn(command, args, { cwd: ROOT, env: { ...process.env, ...env }, stdio });
  if (children.size === 0) for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  children.add(child);
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (code, signal) => {
      children.delete(child);
      if (children.size === 0) for (const name of STOP_SIGNALS) process.off(name, passOn);
      if (code === 0) resolve();
      else if (interrupted) reject(new Error('Interrupted.'));
      else reject(new Error(`${[command, ...args].join(' ')} ended with ${signal ?? code}.`));
    });
  });
}

/** For preparatory steps: it keeps standard output clear for the command that they lead up to. */
export const TO_STDERR = ['ignore', process.stderr, process.stderr];

/** Runs a script's body. A failure ends the process with its message, and no stack trace. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
    if (!interrupted) passOn('SIGTERM');
  }
}
