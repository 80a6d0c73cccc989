import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { ensureBuilt } from './scripts/dist.js';
import { IN_BUILD, useBuild } from './tests/harness/use-build.ts';
import { IS_QUICK_RUN, SLOW_FILES } from './tests/stack/quick-run.ts';
import { skipReporter } from './tests/stack/skip-reporter.ts';
import { SlowFirst } from './tests/stack/slow-first.ts';

// `npm test` sets this, and tests the build. On its own, vitest tests the source.
const onBuild = Boolean(process.env.ALMANAC_BUILT);
if (onBuild) await ensureBuilt(['server']);

export default defineConfig({
  plugins: onBuild ? [useBuild] : [],
  test: {
    include: ['**/*.test.ts'],
    exclude: [
      'node_modules/**',
      'dist/**',
      ...(IS_QUICK_RUN ? Object.values(SLOW_FILES).flat() : []),
    ],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 50 }, requireAssertions: true },
    // A process runs one file after another, and so loads the server and the libraries only once.
    isolate: false,
    // More than the cores, because many tests wait for another process, a lease or a timeout.
    maxWorkers: Math.min(availableParallelism() + 2, 6),
    // Every Node process would parse these certificates as it starts. Only npm needs them.
    env: { NODE_EXTRA_CA_CERTS: '', CA_CERTS_FOR_NPM: process.env.NODE_EXTRA_CA_CERTS ?? '' },
    sequence: { sequencer: SlowFirst },
    server: { deps: { external: [IN_BUILD] } },
    globalSetup: ['tests/stack/shared-setup.ts'],
    setupFiles: ['tests/harness/each-file.ts'],
    reporters: ['default', skipReporter],
  },
});
