import { LINK_TEXT, type Summary } from './summary.ts';

const FIELDS_IN_A_SECTION = 10;
const MAX_HEADER = 150;

/** Users' text is only ever `plain_text`, in which Slack reads no markup. */
export function slackPayload({ subject, period, figures, warnings, more, link }: Summary): object {
  const title = plain(subject);
  const blocks: object[] = [
    { type: title.text.length <= MAX_HEADER ? 'header' : 'section', text: title },
  ];
  if (period) blocks.push({ type: 'context', elements: [plain(period)] });
  for (let first = 0; first < figures.length; first += FIELDS_IN_A_SECTION) {
    const some = figures.slice(first, first + FIELDS_IN_A_SECTION);
    const fields = some.map(({ label, value }) => plain(`${label}\n${value}`));
    blocks.push({ type: 'section', fields });
  }
  for (const warning of warnings) blocks.push({ type: 'section', text: plain(`⚠ ${warning}`) });
  if (more) blocks.push({ type: 'context', elements: [plain(more)] });
  if (link) {
    // A button would need the app to have a server that Slack can report the click to.
    const text = `<${escaped(link).replaceAll('|', '%7C')}|${LINK_TEXT}>`;
    blocks.push({ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } });
  }
  return {
    // Shown in notifications only.
    text: escaped(subject),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks,
  };
}

function plain(text: string): { type: 'plain_text'; text: string; emoji: false } {
  return { type: 'plain_text', text: escaped(text), emoji: false };
}

/** Slack's mentions and links are written in angle brackets. It shows these three decoded. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
