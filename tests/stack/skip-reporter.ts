import type { Reporter, TestModule } from 'vitest/node';
import { IS_QUICK_RUN, NOT_USED, SLOW_FILES } from './quick-run.ts';

type Skips = ReturnType<typeof skipsOf>;

/** Ends a run with what was skipped and why. Under REQUIRE_SERVICES=1 any skip fails the run. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const skips = modules.map(skipsOf);
    if (IS_QUICK_RUN) reportQuickRun(skips);
    else reportSkips(skips);
  },
};

function reportSkips(all: Skips[]): void {
  const required = process.env.REQUIRE_SERVICES === '1';
  // Tests left out by a name filter count as skipped too, but have no reason to report.
  const skips = all.filter(({ count, reasons }) => (required ? count : reasons.size) > 0);
  if (skips.length === 0) return;
  console.log(required ? 'Skipped, which REQUIRE_SERVICES=1 forbids:' : 'Skipped:');
  for (const { file, count, reasons } of skips) {
    console.log(`  ${file} (${count} skipped)`);
    for (const reason of reasons) console.log(`    ${reason}`);
  }
  if (required) process.exitCode = 1;
}

function reportQuickRun(skips: Skips[]): void {
  const reasons = [...new Set(skips.flatMap((each) => [...each.reasons]))].sort();
  const programs = reasons.filter((reason) => reason.endsWith(NOT_USED));
  const titles = programs.map((reason) => reason.replace(NOT_USED, ''));
  const lines = [
    `the tests that need ${titles.join(', ')}`,
    ...Object.entries(SLOW_FILES).map(([what, files]) => `${what}: ${files.join(', ')}`),
    ...reasons.filter((reason) => !programs.includes(reason)).map((why) => `more, because ${why}`),
  ];
  console.log('This was the quick run. It left out:');
  for (const line of lines) console.log(`  - ${line}`);
  console.log('To run everything:     REQUIRE_SERVICES=1 npm test');
  console.log('To run a part in full: npm test -- tests/bounds');
}

function skipsOf(module: TestModule) {
  const results = [...module.children.allTests('skipped')].map((test) => test.result());
  const reasons = results.flatMap((result) => ('note' in result && result.note) || []);
  return { file: module.relativeModuleId, count: results.length, reasons: new Set(reasons) };
}
