import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import { type ReactElement, useState } from 'react';
import type { OutboxMessage } from '../../contracts/outbox.ts';
import { CodeBlock } from '../components/CodeBlock.tsx';

/** Comes before the mail's own markup: nothing may load, and links open in a tab of their own. */
const PREAMBLE =
  '<!doctype html><base target="_blank">' +
  `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;

/** The sandbox gives the mail no scripts, no forms, and no access to this page or its storage. */
function HtmlPart({ html }: { html: string }): ReactElement {
  return (
    <Box
      component="iframe"
      title="The mail as HTML"
      sandbox="allow-popups allow-popups-to-escape-sandbox"
      srcDoc={PREAMBLE + html}
      sx={{
        height: 420,
        border: 1,
        borderColor: 'divider',
        borderRadius: 1,
        bgcolor: '#ffffff',
        colorScheme: 'light',
      }}
    />
  );
}

function TextPart({ text }: { text: string }): ReactElement {
  // Splitting on a group leaves the links at the odd places.
  const pieces = text.split(/(https?:\/\/\S+)/).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <Link key={index} href={piece} target="_blank" rel="noreferrer" underline="always">
        {piece}
      </Link>
    ),
  );
  return <CodeBlock>{pieces}</CodeBlock>;
}

export function MessageBody({ text, html }: Pick<OutboxMessage, 'text' | 'html'>): ReactElement {
  const [part, setPart] = useState<'html' | 'text'>('html');
  if (!html) return <TextPart text={text} />;
  return (
    <>
      <Tabs aria-label="Parts of the mail" value={part} onChange={(_event, next) => setPart(next)}>
        <Tab value="html" label="HTML" />
        <Tab value="text" label="Plain Text" />
      </Tabs>
      {part === 'html' ? <HtmlPart html={html} /> : <TextPart text={text} />}
    </>
  );
}
