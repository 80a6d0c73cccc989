import type { Cell } from '../contracts/rows.ts';
import { cutText } from '../contracts/shorten.ts';

/** The longest that an error's message may be, in characters. */
export const MAX_MESSAGE_LENGTH = 2000;
/** The longest reason for one refused row of a load, and the longest cell in a sample. */
export const MAX_REASON_LENGTH = 500;
/** A load can refuse a million rows. Once their reasons fill this, each further one gets less. */
const ALL_REASONS_LENGTH = 4_000_000;
const LATE_REASON_LENGTH = 120;

/** Stands for the text that was left out. It goes into SQL too, so it is ASCII. */
export const GAP = ' ... (shortened) ... ';

/** How much of a long text's start and end is kept. A database may name the cause at either. */
export function keptEnds(maxLength: number): { head: number; tail: number } {
  const tail = Math.floor(maxLength / 4);
  return { head: maxLength - tail - GAP.length, tail };
}

export function shortenMessage(text: string, maxLength = MAX_MESSAGE_LENGTH): string {
  if (text.length <= maxLength) return text;
  const { head, tail } = keptEnds(maxLength);
  const end = text.slice(-tail).replace(/^[\udc00-\udfff]/, '');
  return copyOf(cutText(text, head) + GAP + end);
}

/** Gives the function that shortens the reasons of one load's refused rows. */
export function reasonShortener(): (reason: string) => string {
  let total = 0;
  return (reason) => {
    const maxLength = total < ALL_REASONS_LENGTH ? MAX_REASON_LENGTH : LATE_REASON_LENGTH;
    const short = shortenMessage(reason, maxLength);
    total += short.length;
    return short;
  };
}

/** The database needs to send only one character more than `MAX_REASON_LENGTH` of such a cell. */
export function shortenedSample(cell: Cell): Cell {
  if (cell === null || cell.length <= MAX_REASON_LENGTH) return cell;
  return copyOf(`${cutText(cell, MAX_REASON_LENGTH)} ... (shortened)`);
}

/** A slice of a string keeps the whole string in memory, and a copy does not. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}
