import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, TO_STDERR } from './commands.js';

const OLDEST_NODE = '20.19';

/** Installs the locked packages unless they are there already. `ensureSqlite` finishes the job. */
export async function ensurePackages() {
  if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0) {
    throw new Error(`Almanac needs Node ${OLDEST_NODE} or later. This is ${process.version}.`);
  }
  if (!isInstalled()) {
    console.error('Installing packages.');
    const command = existsSync(join(ROOT, 'node_modules')) ? ['install', '--no-save'] : ['ci'];
    await npm(...command, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  }
}

/** The one package that needs its install script. A step of its own, so that others run beside it. */
export async function ensureSqlite() {
  if (!(await sqliteLoads())) {
    console.error(`Installing SQLite for Node ${process.version}. Compiling it can take minutes.`);
    await npm('rebuild', 'better-sqlite3');
    if (!(await sqliteLoads())) {
      throw new Error("better-sqlite3 does not load. Check that npm's ignore-scripts is off.");
    }
  }
}

export async function ensureInstalled() {
  await ensurePackages();
  await ensureSqlite();
}

export function isInstalled() {
  const { packages } = readJson('package-lock.json');
  return Object.entries(packages)
    .filter(([path, locked]) => path !== '' && !locked.optional && !locked.devOptional)
    .every(([path, locked]) => installedVersion(path) === locked.version);
}

export function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
}

function installedVersion(path) {
  const manifest = join(path, 'package.json');
  return existsSync(join(ROOT, manifest))
    ? readJson(manifest).version.replace(/^v/, '')
    : undefined;
}

function sqliteLoads() {
  const check = ['--input-type=commonjs', '-e', "new (require('better-sqlite3'))(':memory:')"];
  return run(process.execPath, check, { stdio: 'ignore' }).then(
    () => true,
    () => false,
  );
}

function npm(...args) {
  // An outer `npm install --global` or `npm pack --dry-run` hands its flags down to us.
  const local = ['--global=false', '--dry-run=false', `--prefix=${ROOT}`];
  const env = { ALMANAC_INSTALLING: '1', JOBS: 'max' };
  return run('npm', [...args, ...local], { env, stdio: TO_STDERR });
}
