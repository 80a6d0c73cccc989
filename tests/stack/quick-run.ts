/**
 * Plain `npm test` is the quick run: what needs only Node, and the main job in a browser if the
 * machine has one. It looks for no other program, so it does the same work on every machine.
 */
export const IS_QUICK_RUN = process.env.ALMANAC_QUICK === '1';

/** The files that a quick run does not even load, by what they test. */
export const SLOW_FILES = {
  'two processes of each role': 'tests/cluster/**',
  'each screen in a browser': 'tests/browser/!(main-job).test.ts',
  'floods of requests, and huge answers': 'tests/bounds/requests.test.ts',
  'installing the package': 'tests/operations/package.test.ts',
};

/** Follows a program's title in the reason that a quick run gives for skipping its tests. */
export const NOT_USED = ' is not used in a quick run.';
