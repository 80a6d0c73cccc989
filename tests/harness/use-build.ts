import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const DIST = join(ROOT, 'dist');

/** Matches the path of a built module. */
export const IN_BUILD = new RegExp(`^${DIST.replace(/\W/g, '\\$&')}/`);

/**
 * Has tests import the server's modules from dist/. Node loads those itself, and so do the
 * processes and threads that the server starts, where the source would be compiled again for each.
 */
export const useBuild: Plugin = {
  name: 'use-build',
  enforce: 'pre',
  resolveId(path, importer) {
    if (!importer || !/^\.\.?\/.*\.ts$/.test(path)) return null;
    const source = relative(ROOT, resolve(dirname(importer), path));
    const built = join(DIST, source.replace(/\.ts$/, '.js'));
    return existsSync(built) ? built : null;
  },
};
