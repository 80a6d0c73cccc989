// Sends a delivery's mails to its recipients from the data, and records each before the next goes.
import { randomInt } from 'node:crypto';
import pLimit from 'p-limit';
import { isSettled } from '../../domain/split-mails.ts';
import type { Job, Mailer, Progress } from '../job.ts';
import type { Shares } from '../shares.ts';
import { verdictOn } from '../trouble.ts';
import { type Sending, sendMail } from './mail.ts';

/** One mail is made while another is handed over. */
const LANES = 2;
/** After so many in a row, the trouble is taken to be everyone's, and the rest wait for the retry. */
const MOST_PUT_OFF_IN_A_ROW = 50;

/** So that a stretch of addresses that are always put off does not keep those after it waiting. */
function shuffled(numbers: number[]): number[] {
  const ranked = numbers.map((number) => ({ number, rank: randomInt(2 ** 32) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ number }) => number);
}

export async function sendFromData(mailer: Mailer, job: Job, shares: Shares): Promise<Progress> {
  const { recipients } = shares;
  if (!recipients) throw new Error('The recipients were not listed');
  const { list, mails } = recipients;
  const sending: Sending = { mailer, job, shares, recipients, inTurn: pLimit(1) };
  const due = list.shares.flatMap(({ meant }, mail) =>
    meant.some((place) => !isSettled(mails.known.state, mail, place)) ? mail : [],
  );
  const queue = (job.delivery().failingSince ? shuffled(due) : due).values();
  const faults: unknown[] = [];
  let [putOff, hasLeft, isHalted] = [0, false, false];
  job.leaveQueue();

  async function lane(): Promise<void> {
    for (const mail of queue) {
      hasLeft ||= mailer.tasks.stopping.aborted || job.signal.aborted;
      if (hasLeft || isHalted || putOff >= MOST_PUT_OFF_IN_A_ROW) return;
      try {
        const outcome = await mailer.splitMails(() => sendMail(sending, mail));
        hasLeft ||= outcome === 'left';
        putOff = outcome === 'put_off' ? putOff + 1 : 0;
      } catch (error) {
        // One mail that cannot be made just now holds up no other.
        const { temporary } = verdictOn(error, job);
        if (!temporary || faults.length === 0) faults.unshift(error);
        isHalted ||= !temporary;
        putOff += 1;
      }
    }
  }

  await Promise.all(Array.from({ length: LANES }, lane));
  if (hasLeft) return 'left';
  if (faults.length > 0) throw faults[0];
  return 'done';
}
