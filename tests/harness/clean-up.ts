const steps: (() => unknown)[] = [];

/**
 * Has `step` run when the current test file has ended. A helper cannot call `afterAll` as it loads,
 * because one process runs many files and loads each helper only once.
 */
export function afterThisFile(step: () => unknown): void {
  steps.push(step);
}

export async function cleanUp(): Promise<void> {
  await Promise.all(steps.splice(0).map((step) => step()));
}
