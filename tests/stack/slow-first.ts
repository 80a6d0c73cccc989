import { relative } from 'node:path';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Browser files are mixed with the rest of tests/, because several browsers at once starve the others. */
const SLOWEST_FIRST = ['tests/cluster/', 'tests/bounds/', 'tests/', ''];

/** Starts the long files first, so that no worker is left with one when the others have finished. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rankOf = ({ moduleId }: TestSpecification): number => {
      const path = relative(this.ctx.config.root, moduleId);
      return SLOWEST_FIRST.findIndex((folder) => path.startsWith(folder));
    };
    // Within a folder Vitest's own order stays: by the last run's times, or else by size.
    return (await super.sort(files)).sort((one, other) => rankOf(one) - rankOf(other));
  }
}
