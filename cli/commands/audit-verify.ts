import { verifyRequest } from '../../contracts/audit.ts';
import { parse } from '../../contracts/validation.ts';
import { verifyLog } from '../../core/seals/verify.ts';
import { ALL_PROJECTIONS } from '../../projections/all.ts';
import { recallFrom } from '../../projections/audit/feed.ts';
import { readModels } from '../../projections/engine/read-models.ts';
import { readEnvironment } from '../environment.ts';
import { checkDataExists, withStores } from '../open-core.ts';

/** Appends nothing, and does not open the installation: its stream may be the damaged one. */
export async function auditVerifyCommand(options: {
  demo?: boolean;
  digest?: string;
}): Promise<void> {
  const { digest } = parse(verifyRequest, options);
  if (digest === '') throw new Error('--digest is empty');
  const environment = readEnvironment(options.demo);
  checkDataExists(environment);
  const { intact, events, problems, unverifiable, seal } = await withStores(environment, (core) =>
    verifyLog(core, { digest, recall: recallFrom(readModels(core, ALL_PROJECTIONS)) }),
  );

  for (const { stream, revision, message } of problems) {
    // A forged stream name could otherwise redraw the terminal.
    console.log(`Stream ${stream.replace(/\p{C}/gu, '?')}, revision ${revision}: ${message}`);
  }
  if (unverifiable > 0) {
    console.log(`${unverifiable} events from before a restore under a new key are unverifiable`);
  }
  if (!intact) {
    console.log(`The log was altered. Events read: ${events}. Problems: ${problems.length}`);
    process.exitCode = 1;
    return;
  }
  console.log(`The log is intact. Events read: ${events}`);
  if (seal) {
    const which = digest ? 'It holds the kept seal' : 'Its last seal is';
    console.log(`${which} number ${seal.number} of ${seal.at}, with digest ${seal.digest}`);
  }
}
