// A report as a mail: its message, and then every section.
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { Period } from '../../contracts/schedule.ts';
import { fillIn, ROW_PREFIX, type Variables, variablesIn } from '../../contracts/templates.ts';
import type { ChartView } from '../../contracts/views.ts';
import { columnsNamed } from '../../sheets/row-file/columns.ts';
import { columnsOf } from '../columns.ts';
import type { Document } from '../document.ts';
import { chartPng } from '../render/chart-image.ts';
import { periodName, variablesOf } from '../variables.ts';
import {
  aside,
  type Block,
  bodyOf,
  clipped,
  divider,
  link,
  type MailImage,
  MUTED,
  paragraph,
} from './blocks.ts';
import { letterhead, logoOf } from './letterhead.ts';
import { FIRST_ROWS, type MailSection, readSection, sectionBlocks, WHOLE_ROWS } from './section.ts';

export type MailTemplate = Pick<AutoMailDefinition, 'mailSubject' | 'mailBody' | 'mailFormat'> &
  Partial<Pick<AutoMailDefinition, 'fileName'>>;

export interface MailExtras {
  /** Where the reader can see the whole result, if they can. */
  link: string | null;
  /** Small print, at the end. */
  warnings: string[];
  /** What the reader must not miss, such as why a file is not attached. It follows the message. */
  notes?: string[];
  /** The whole result is attached. */
  hasFiles?: boolean;
  /** Leaves out the logo, and gives each chart as its numbers. */
  withoutImages?: boolean;
}

export interface DrawnMail extends Block {
  subject: string;
  images: MailImage[];
  /** Why a chart is given as its numbers in place of a picture, for the log. */
  chartFaults: unknown[];
}

/** A Markdown mail's `{{row.COLUMN}}` names no column of the first section, or more than one. */
export class UnknownColumn extends Error {
  override name = 'UnknownColumn';
}

const SUBJECT_LENGTH = 900;
const MOST_COLUMNS_NAMED = 50;
/** Gmail hides what comes after about 102 KB of HTML. */
const HTML_BYTES = 95_000;
/** Each is tried in turn as the most rows of a table, until the mail is short enough. */
const ROW_LIMITS = [WHOLE_ROWS, FIRST_ROWS, 5, 3, 1, 0];

export function periodText({ startDate, endDate }: Period): string {
  return startDate === endDate ? startDate : `${startDate} to ${endDate}`;
}

async function checkColumns(
  { parts: [first] }: Document,
  { mailSubject, mailBody, fileName }: MailTemplate,
  variables: Variables,
): Promise<void> {
  const unknown = [mailSubject, mailBody, fileName ?? '']
    .flatMap(variablesIn)
    .find((name) => name.startsWith(ROW_PREFIX) && variables(name) === undefined);
  if (unknown === undefined) return;
  const columns = first ? (await columnsOf(first)).all : [];
  const isTwin = columnsNamed(columns, unknown.slice(ROW_PREFIX.length)).length > 1;
  const names = columns.slice(0, MOST_COLUMNS_NAMED).map(({ name }) => `"${name}"`);
  if (columns.length > names.length) names.push(`and ${columns.length - names.length} more`);
  throw new UnknownColumn(
    `The subject, body or file name uses {{${unknown}}}, but the first section has ${isTwin ? 'more than one' : 'no'} such column. Its columns are ${names.join(', ')}`,
  );
}

/** Throws `UnknownColumn` where the whole mail would. */
export async function subjectOf(
  document: Document,
  template: MailTemplate,
  variables?: Variables,
): Promise<string> {
  const values = variables ?? (await variablesOf(document));
  if (template.mailFormat === 'markdown') await checkColumns(document, template, values);
  return clipped(fillIn(template.mailSubject, values), SUBJECT_LENGTH);
}

async function messageOf(template: MailTemplate, variables: Variables): Promise<Block> {
  if (template.mailFormat === 'text') return paragraph(fillIn(template.mailBody, variables));
  const { markdownBlock } = await import('./markdown.ts');
  return markdownBlock(template.mailBody, variables);
}

/** A section that all the mails of a split report share is drawn once. */
const sharedPictures = new WeakMap<ChartView, Buffer>();

/** Gives each chart its picture, and answers with what went wrong. The mail goes in any case. */
async function drawCharts({ branding }: Document, sections: MailSection[]): Promise<unknown[]> {
  const faults: unknown[] = [];
  for (const [index, section] of sections.entries()) {
    if (!section.chart) continue;
    try {
      const content =
        sharedPictures.get(section.chart) ?? (await chartPng(section.chart, branding));
      if (section.isShared) sharedPictures.set(section.chart, content);
      section.picture = { cid: `chart-${index + 1}@almanac`, contentType: 'image/png', content };
    } catch (fault) {
      faults.push(fault);
    }
  }
  return faults;
}

/** As quoted-printable, in which `=` and each byte beyond ASCII take three, and lines are short. */
function encodedBytes(html: string): number {
  const plain = html.replace(/[^\n -<>-~]/g, '').length;
  return (plain + 3 * (Buffer.byteLength(html) - plain)) * 1.05;
}

export async function mailOf(
  document: Document,
  template: MailTemplate,
  extras: MailExtras,
): Promise<DrawnMail> {
  const { notes = [], hasFiles = false, withoutImages = false } = extras;
  const isMarkdown = template.mailFormat === 'markdown';
  const variables = await variablesOf(document);
  const subject = await subjectOf(document, template, variables);

  const sections: MailSection[] = [];
  for (const part of document.parts) sections.push(await readSection(part, isMarkdown));
  const chartFaults = withoutImages ? [] : await drawCharts(document, sections);
  const logo = isMarkdown && !withoutImages ? logoOf(document) : null;
  const top = [
    ...(isMarkdown ? [letterhead(document, logo)] : []),
    await messageOf(template, variables),
    ...notes.map(paragraph),
    ...(notes.length > 0 && extras.link ? [link('Open this delivery', extras.link)] : []),
  ];
  const warnings = extras.warnings.map((warning) => aside(warning));
  const end = warnings.length > 0 ? [divider(), ...warnings] : [];
  const setting = {
    colour: isMarkdown ? document.branding.colour : MUTED,
    period: isMarkdown ? periodName(document.period, document.locale) : periodText(document.period),
    link: extras.link,
    hasFiles,
  };
  const bodyWith = (rows: number): Block => {
    const blocks = sections.flatMap((section) => sectionBlocks(section, { ...setting, rows }));
    return bodyOf([...top, ...blocks, ...end]);
  };
  // A message that is too long by itself is not mended by leaving the tables out.
  const rows = ROW_LIMITS.find((most) => encodedBytes(bodyWith(most).html) <= HTML_BYTES);

  return {
    subject,
    ...bodyWith(rows ?? FIRST_ROWS),
    images: [logo, ...sections.map(({ picture }) => picture)].filter((image) => image !== null),
    chartFaults,
  };
}
