import { final } from '../failures.ts';
import { type Answer, refusalOf } from '../http.ts';
import type { ChatConfig, Message } from '../port.ts';
import { openPoster } from '../poster.ts';
import { NEVER_STOPPED, testMessage, type Transport } from '../transport.ts';
import { slackPayload } from './slack.ts';
import { summaryOf } from './summary.ts';
import { teamsPayload } from './teams.ts';

const CHATS = {
  slack: { payloadOf: slackPayload, tested: 'Slack accepted a test message.' },
  teams: {
    payloadOf: teamsPayload,
    // A workflow answers before it posts.
    tested: 'The workflow accepted a test message. Check that it appears in Teams.',
  },
};

export function openChat({ type, url }: ChatConfig, patienceMs: number): Transport {
  const { payloadOf, tested } = CHATS[type];
  const poster = openPoster(url, patienceMs);

  async function send(message: Message, signal: AbortSignal): Promise<void> {
    const body = Buffer.from(JSON.stringify(payloadOf(summaryOf(message))));
    checkPosted(await poster.post(body, {}, signal));
  }

  return {
    send,
    test: () => send(testMessage(), NEVER_STOPPED).then(() => tested),
    probe: poster.probe,
    close: poster.close,
  };
}

/** Some answers have the status of a success although nothing was posted. */
function checkPosted(answer: Answer): void {
  const { text } = answer;
  // Teams' older connectors.
  const [, status] = /returned HTTP error (\d{3})/.exec(text) ?? [];
  if (status) throw refusalOf({ ...answer, status: Number(status) }, { detail: text });
  // Slack's Web API.
  if (/"ok"\s*:\s*false/.test(text)) throw final('The chat refused the message', text);
  if (/^\s*<(!doctype|html)/i.test(text)) throw final("The URL is a web page's, not a webhook's");
}
