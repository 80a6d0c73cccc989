import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { skipReporter } from './tests/stack/skip-reporter.ts';

const limits = { testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    expect: { poll: { timeout: 30_000, interval: 50 }, requireAssertions: true },
    // One more than the cores, because many tests wait for a lease, a retry or the next minute.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    globalSetup: ['tests/stack/shared-setup.ts'],
    reporters: ['default', skipReporter],
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['**/*.test.ts'],
          exclude: ['tests/**', 'node_modules/**', 'dist/**'],
          ...limits,
        },
      },
      {
        extends: true,
        test: {
          name: 'system',
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/browser/**'],
          ...limits,
        },
      },
      {
        extends: true,
        test: { name: 'browser', include: ['tests/browser/**/*.test.ts'], ...limits },
      },
    ],
  },
});
