import type { Reporter, TestModule } from 'vitest/node';

/** Ends a run with what was skipped and why. Under REQUIRE_SERVICES=1 any skip fails the run. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const required = process.env.REQUIRE_SERVICES === '1';
    // Tests left out by a name filter count as skipped too, but have no reason to report.
    const skips = modules.map(skipsOf).filter((s) => (required ? s.count : s.reasons.size) > 0);
    if (skips.length === 0) return;
    console.log(required ? 'Skipped, which REQUIRE_SERVICES=1 forbids:' : 'Skipped:');
    for (const { file, count, reasons } of skips) {
      console.log(`  ${file} (${count} skipped)`);
      for (const reason of reasons) console.log(`    ${reason}`);
    }
    if (required) process.exitCode = 1;
  },
};

function skipsOf(module: TestModule) {
  const results = [...module.children.allTests('skipped')].map((test) => test.result());
  const reasons = results.flatMap((result) => ('note' in result && result.note) || []);
  return { file: module.relativeModuleId, count: results.length, reasons: new Set(reasons) };
}
