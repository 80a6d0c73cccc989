import { LINK_TEXT, type Summary } from './summary.ts';

const WORD_JOINER = '\u2060';

/** Users' text is only ever a `TextRun`, because a `TextBlock` or a `FactSet` reads Markdown. */
export function teamsPayload({ subject, period, figures, warnings, more, link }: Summary): object {
  const body = [line(run(subject, { size: 'Medium', weight: 'Bolder' }))];
  if (period) body.push(line(run(period, { isSubtle: true })));
  for (const { label, value } of figures) {
    body.push(line(run(`${label}: `), run(value, { weight: 'Bolder' })));
  }
  for (const warning of warnings) body.push(line(run(`⚠ ${warning}`, { color: 'Warning' })));
  if (more) body.push(line(run(more, { isSubtle: true })));

  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body,
    actions: link ? [{ type: 'Action.OpenUrl', title: LINK_TEXT, url: link }] : [],
  };
  return {
    type: 'message',
    attachments: [
      { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content },
    ],
  };
}

function line(...inlines: object[]): object {
  return { type: 'RichTextBlock', inlines };
}

function run(text: string, style: object = {}): object {
  // Even here, a card would replace {{DATE(…)}} and {{TIME(…)}} by a date or a time.
  const literal = text.replace(/\{\{(?=DATE\(|TIME\()/g, `{${WORD_JOINER}{`);
  return { type: 'TextRun', text: literal, ...style };
}
