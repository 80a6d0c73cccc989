import { createHash } from 'node:crypto';
import {
  NO_STREAM,
  type Position,
  START,
  type StoredEvent,
} from '../../adapters/event-log/port.ts';
import type { Seal, Verification } from '../../contracts/audit.ts';
import { metadata } from '../../contracts/envelope.ts';
import { INSTALLATION_STREAM } from '../../contracts/installation.ts';
import { SEAL_STREAM, sealEvents } from '../../contracts/seals.ts';
import { parsed } from '../../contracts/validation.ts';
import { recordActivity } from '../activity.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { inTurns } from '../runtime/turns.ts';
import { addToDigest, lastKeyChange } from './inherited.ts';
import { collectProblems, problemMessages as says, type Problems } from './problems.ts';
import { eventAt, isAuthentic, storedHash } from './raw.ts';
import { lastSeal, sealOf } from './seal.ts';
import { lostSeal, readWitnessed, type Recall } from './witnesses.ts';

type Stores = Pick<Core, 'log' | 'reads' | 'state' | 'keys'>;

/** What a pass over the log knows so far. */
interface Pass extends Stores {
  tips: Map<string, { revision: number; hash: string }>;
  problems: Problems;
  /** Events before this position may be signed with a lost key. */
  keyedFrom: Position;
}

const UNSEEN = { revision: NO_STREAM, hash: '' };
const keyed = metadata.pick({ keyId: true });

function checkChain(pass: Pass, event: StoredEvent): 'sound' | 'unverifiable' | 'faulty' {
  const { keys, tips, problems } = pass;
  const { stream, revision } = event;
  const tip = tips.get(stream) ?? UNSEEN;
  if (revision <= tip.revision) {
    problems.add(stream, revision, says.outOfOrder);
    return 'faulty';
  }
  tips.set(stream, { revision, hash: storedHash(event) });
  if (revision > tip.revision + 1) {
    problems.add(stream, tip.revision + 1, says.gap(revision - 1));
    return 'faulty';
  }
  if (isAuthentic(keys, event, tip.hash)) return 'sound';
  const hasOtherKey = (parsed(keyed, event.metadata)?.keyId ?? keys.id) !== keys.id;
  if (hasOtherKey && event.position < pass.keyedFrom) return 'unverifiable';
  problems.add(stream, revision, hasOtherKey ? says.otherKey : says.altered);
  return 'faulty';
}

/** Every seal is checked, not only the last, so that a later one cannot excuse a loss. */
async function checkClaims({ log, tips, problems }: Pass, chunk: StoredEvent): Promise<void> {
  const claims = parsed(sealEvents.StreamsSealed, chunk.data)?.streams ?? [];
  for (const [stream, revision, hash] of claims) {
    const tip = tips.get(stream);
    if (hash === '') problems.add(stream, revision, says.lost);
    else if (!tip) problems.add(stream, 0, says.streamRemoved);
    else if (tip.revision < revision) problems.add(stream, tip.revision + 1, says.cutOff(revision));
    else {
      // The stream may have grown while the seal was being made.
      const held =
        tip.revision === revision ? tip.hash : storedHash(await eventAt(log, stream, revision));
      if (held !== hash) problems.add(stream, revision, says.replaced);
    }
  }
}

/**
 * Checks the log as far as it reaches now, while others may append to it. With a `digest`, the log
 * must also hold the seal that has it.
 */
export async function verifyLog(
  core: Stores,
  { recall, digest }: { recall: Recall; digest?: string },
): Promise<Verification> {
  const keyChange = await lastKeyChange(core);
  const keyedFrom = keyChange?.event.position ?? START;
  const pass: Pass = { ...core, keyedFrom, tips: new Map(), problems: collectProblems() };
  const { tips, problems } = pass;
  const inherited = createHash('sha256');
  const counts = { events: 0, unverifiable: 0 };
  let seal: Seal | null = null;

  const range = { after: START, sealed: (await lastSeal(core)).reach };
  for await (const { events, lost } of readWitnessed(core, recall, range)) {
    for (const event of events) {
      const verdict = checkChain(pass, event);
      counts.events += 1;
      if (verdict === 'unverifiable') counts.unverifiable += 1;
      if (event.position < keyedFrom) addToDigest(inherited, event);
      if (event.stream !== SEAL_STREAM || verdict === 'faulty') continue;
      if (event.type === 'StreamsSealed') await checkClaims(pass, event);
      else if (!digest || storedHash(event) === digest) seal = sealOf(event);
    }
    for (const { stream, revision } of lost) problems.add(stream, revision, says.lost);
  }

  if (!tips.has(INSTALLATION_STREAM)) problems.add(INSTALLATION_STREAM, 0, says.noInstallation);
  if (keyChange?.inherited && keyChange.inherited !== inherited.digest('hex')) {
    problems.add(INSTALLATION_STREAM, keyChange.event.revision, says.inherited);
  }
  if (digest && !seal) {
    problems.add(SEAL_STREAM, (tips.get(SEAL_STREAM) ?? UNSEEN).revision + 1, says.unknownDigest);
  }
  const noted = await lostSeal(core);
  if (noted) problems.add(SEAL_STREAM, noted.revision, says.lostSeal(noted.number));
  const found = problems.list();
  return { intact: found.length === 0, ...counts, problems: found, seal };
}

/** A verification holds every stream's last hash in memory, so one runs at a time. */
const inTurn = inTurns();

/** Verifies the log for someone, and puts that in the audit trail. */
export async function verifyOnRecord(
  core: Core,
  options: { recall: Recall; digest?: string },
  cause: Cause,
): Promise<Verification> {
  const result = await inTurn('verify', () => verifyLog(core, options));
  const { intact, events, problems } = result;
  const data = { intact, events, problems: problems.length };
  await recordActivity(core, { type: 'AuditVerified', data }, cause).catch((err: unknown) => {
    // The very stream that this goes to may be the damaged one.
    if (intact) throw err;
    core.logger.error({ err }, 'A failed verification could not be recorded');
  });
  return result;
}
