// `npm test`: the static checks and the quick tests, or all tests with REQUIRE_SERVICES=1.
// With arguments it only builds, and hands them to vitest.
import { main, run, tool } from './commands.js';
import { ensurePackages, ensureSqlite } from './dependencies.js';
import { ensureBuilt } from './dist.js';

const vitestArgs = process.argv.slice(2);
const isQuick = vitestArgs.length === 0 && process.env.REQUIRE_SERVICES !== '1';
const failed = [];

/** After the first run, it checks only what a change can have affected. */
function typeCheck(project, name) {
  const earlier = `node_modules/.cache/${name}.tsbuildinfo`;
  return run(tool('tsc'), ['-p', project, '--incremental', '--tsBuildInfoFile', earlier]);
}

// The longest first, so that both cores are busy until the end.
const STATIC_CHECKS = {
  // No cache: a rule that uses types can fail in a file that has not changed.
  ESLint: () => run(tool('eslint'), ['.', '--max-warnings=0']),
  'UI types': () => typeCheck('ui/tsconfig.json', 'ui'),
  'server types': () => typeCheck('tsconfig.json', 'server'),
  format: () => run(tool('prettier'), ['--check', '--cache', '--log-level=warn', '.']),
  'import cycles': () => run(tool('oxlint'), []),
};

async function attempt(name, action) {
  await action().catch((error) => {
    console.error(error.message);
    failed.push(name);
  });
}

async function step(name, action) {
  const started = Date.now();
  await attempt(name, action);
  const seconds = Math.round((Date.now() - started) / 1000);
  console.log(`${failed.includes(name) ? 'FAILED' : 'ok'}: ${name} (${seconds} s)`);
}

async function twoAtATime(steps) {
  const queue = Object.entries(steps);
  async function work() {
    while (queue.length > 0) await step(...queue.shift());
  }
  await Promise.all([work(), work()]);
}

await main(async () => {
  await ensurePackages();
  const checks = vitestArgs.length === 0 && STATIC_CHECKS;
  await twoAtATime({ SQLite: ensureSqlite, ...checks, build: () => ensureBuilt() });
  if (!failed.includes('SQLite') && !failed.includes('build')) {
    // Vitest ends with its own times, and with what it left out.
    const env = { ALMANAC_BUILT: '1', ALMANAC_QUICK: isQuick ? '1' : '' };
    await attempt('tests', () => run(tool('vitest'), ['run', ...vitestArgs], { env }));
  }
  if (failed.length > 0) throw new Error(`Failed: ${failed.join(', ')}.`);
});
