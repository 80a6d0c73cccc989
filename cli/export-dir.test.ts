import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../tests/harness/server.ts';
import { exportDirOf } from './export-dir.ts';

const home = temporaryFolder();
const dataDir = join(home, 'data');
mkdirSync(dataDir);
symlinkSync(dataDir, join(home, 'link'));

it('takes a folder beside the data folder, or none', () => {
  expect(exportDirOf(`${dataDir}-exports`, dataDir)).toBe(`${dataDir}-exports`);
  expect(exportDirOf(undefined, dataDir)).toBeNull();
});

it.each(['.', 'data', 'data/files', 'link', 'link/not/made/yet'])('refuses %s', (path) => {
  expect(() => exportDirOf(join(home, path), dataDir)).toThrow('EXPORT_DIR must be apart');
});
