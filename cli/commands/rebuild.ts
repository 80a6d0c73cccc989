import { ALL_PROJECTIONS } from '../../projections/all.ts';
import { rebuild } from '../../projections/engine/rebuild.ts';
import { readEnvironment } from '../environment.ts';
import { withInstallation } from '../open-core.ts';

export async function rebuildCommand(options: { demo?: boolean }): Promise<void> {
  await withInstallation(readEnvironment(options.demo), async (core, { id }) => {
    const started = performance.now();
    const events = await rebuild(core, { projections: ALL_PROJECTIONS, installationId: id });
    console.log(
      `Rebuilt the read models from ${events} events in ${((performance.now() - started) / 1000).toFixed(1)} s`,
    );
  });
}
