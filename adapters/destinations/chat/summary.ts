import type { Message } from '../port.ts';

// With these, the longest message is within Slack's limits on each text, and Teams' on the whole.
const MAX_SUBJECT = 300;
const MAX_FIGURES = 20;
const MAX_LABEL = 80;
const MAX_VALUE = 100;
const MAX_WARNINGS = 5;
const MAX_WARNING = 300;

export const LINK_TEXT = 'Open in Almanac';

/** What a chat shows of a message. No text is empty, and what is cut or left out says so. */
export interface Summary {
  subject: string;
  period: string | null;
  figures: { label: string; value: string }[];
  warnings: string[];
  /** Counts the figures and warnings that are left out. */
  more: string | null;
  link: string | null;
}

export function summaryOf(message: Message): Summary {
  const { startDate, endDate, figures, warnings, link } = message;
  const period = startDate === endDate ? startDate : `${startDate} to ${endDate}`;
  const leftOut = [
    counted(figures.length - MAX_FIGURES, 'figure'),
    counted(warnings.length - MAX_WARNINGS, 'warning'),
  ].filter(Boolean);
  return {
    subject: fitted(message.subject.trim() || message.reportName, MAX_SUBJECT),
    period: period || null,
    figures: figures.slice(0, MAX_FIGURES).map(({ label, value }) => ({
      label: fitted(label, MAX_LABEL),
      value: fitted(value, MAX_VALUE),
    })),
    warnings: warnings.slice(0, MAX_WARNINGS).map((warning) => fitted(warning, MAX_WARNING)),
    more: leftOut.length > 0 ? `Not shown here: ${leftOut.join(' and ')}.` : null,
    link: URL.canParse(link) ? new URL(link).href : null,
  };
}

function counted(count: number, noun: string): string {
  if (count <= 0) return '';
  return `${count} more ${noun}${count === 1 ? '' : 's'}`;
}

function fitted(text: string, length: number): string {
  const line = text.replace(/[\p{Cc}\p{Cs}]+/gu, ' ').trim() || '–';
  if (line.length <= length) return line;
  // The cut may have halved a character.
  return `${line.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;
}
