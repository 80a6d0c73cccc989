// Vitest runs this before each test file. Files share a process, so each must leave it as it was.
import { afterAll, vi } from 'vitest';
import { cleanUp } from './clean-up.ts';

afterAll(async () => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  await cleanUp();
});
