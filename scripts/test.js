// `npm test`: every check. With arguments it only builds, and hands them to vitest.
import { main, run, tool } from './commands.js';
import { ensurePackages, ensureSqlite } from './dependencies.js';
import { ensureBuilt } from './dist.js';

const vitestArgs = process.argv.slice(2);
const failed = [];

// The longest first, so that both lanes end at about the same time.
const STATIC_CHECKS = {
  ESLint: () => run(tool('eslint'), ['.', '--max-warnings=0']),
  'UI types': () => run(tool('tsc'), ['-p', 'ui/tsconfig.json']),
  'server types': () => run(tool('tsc'), ['-p', 'tsconfig.json']),
  format: () => run(tool('prettier'), ['--check', '--log-level=warn', '.']),
};

async function step(name, action) {
  const started = Date.now();
  await action().catch((error) => {
    console.error(error.message);
    failed.push(name);
  });
  const seconds = Math.round((Date.now() - started) / 1000);
  console.log(`${failed.includes(name) ? 'FAILED' : 'ok'}: ${name} (${seconds} s)`);
}

async function inTwoLanes(steps) {
  const queue = Object.entries(steps);
  async function lane() {
    while (queue.length > 0) await step(...queue.shift());
  }
  await Promise.all([lane(), lane()]);
}

await main(async () => {
  await ensurePackages();
  const checks = vitestArgs.length === 0 && STATIC_CHECKS;
  await inTwoLanes({ SQLite: ensureSqlite, ...checks, build: () => ensureBuilt() });
  if (!failed.includes('SQLite') && !failed.includes('build')) {
    // ALMANAC_BUILT has the whole-system tests start dist/ and not the source.
    const env = { ALMANAC_BUILT: '1' };
    await step('tests', () => run(tool('vitest'), ['run', ...vitestArgs], { env }));
  }
  if (failed.length > 0) throw new Error(`Failed: ${failed.join(', ')}.`);
});
