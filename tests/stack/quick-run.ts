/**
 * Plain `npm test` is the quick run: what needs only Node, and the main job in a browser if the
 * machine has one. It looks for no other program, so it does the same work on every machine.
 */
export const IS_QUICK_RUN = process.env.ALMANAC_QUICK === '1';

/** The files that a quick run does not even load, by what they test. */
export const SLOW_FILES = {
  'each screen in a browser': ['tests/browser/!(main-job).test.ts'],
  'the commands and the package': [
    'tests/operations/{server,package}.test.ts',
    'tests/backups/backup.test.ts',
  ],
  'clusters and lost processes': ['tests/cluster/**', 'tests/uploads/failures.test.ts'],
  'floods of requests': ['tests/bounds/**', 'tests/accounts/sign-in-throttle.test.ts'],
  'huge values': ['tests/uploads/long-values.test.ts', 'tests/reports/database-messages.test.ts'],
};

/** Follows a program's title in the reason that a quick run gives for skipping its tests. */
export const NOT_USED = ' is not used in a quick run.';
