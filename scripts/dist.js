import { createHash } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, TO_STDERR, tool } from './commands.js';
import { readJson } from './dependencies.js';

export const CLI = join(ROOT, readJson('package.json').bin.almanac);

const DIST = join(ROOT, 'dist');
const SERVER_FOLDERS = readJson('tsconfig.json').include;
const COMMON_SOURCES = ['package.json', 'package-lock.json', 'tsconfig.json'];

const PARTS = {
  server: {
    sources: [...SERVER_FOLDERS, 'tsconfig.build.json'],
    entry: CLI,
    async build() {
      // tsc leaves behind the output of sources that no longer exist.
      for (const folder of SERVER_FOLDERS) {
        rmSync(join(DIST, folder), { recursive: true, force: true });
      }
      await run(tool('tsc'), ['-p', 'tsconfig.build.json'], { stdio: TO_STDERR });
      chmodSync(CLI, 0o755);
    },
  },
  ui: {
    sources: ['ui', 'contracts'],
    entry: join(DIST, 'ui', 'index.html'),
    build: () =>
      run(tool('vite'), ['build', '--config', 'ui/vite.config.ts', '--logLevel', 'warn'], {
        env: { NODE_ENV: 'production' },
        stdio: TO_STDERR,
      }),
  },
};

/** Builds each part of dist/ whose sources have changed since it was last built. */
export async function ensureBuilt(names = Object.keys(PARTS)) {
  await Promise.all(names.map(buildIfStale));
}

async function buildIfStale(name) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part '${name}'. Choose server or ui.`);
  const stamp = join(DIST, `.${name}-sources`);
  const sources = fingerprint([...COMMON_SOURCES, ...part.sources]);
  const built = existsSync(part.entry) && existsSync(stamp);
  if (built && readFileSync(stamp, 'utf8') === sources) return;
  console.error(`Building the ${name}.`);
  rmSync(stamp, { force: true });
  await part.build();
  writeFileSync(stamp, sources);
}

/** By content, because a checkout or a copy changes the files' times. */
function fingerprint(paths) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap(filesIn)) {
    hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

function filesIn(path) {
  if (/(\.(test|suite)\.ts|node_modules)$/.test(path)) return [];
  const found = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  const names = readdirSync(join(ROOT, path)).sort();
  return names.flatMap((name) => filesIn(join(path, name)));
}
