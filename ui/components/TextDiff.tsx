import { Box } from '@mui/material';
import { diffLines } from 'diff';
import { type ReactElement, useMemo } from 'react';
import { MONOSPACE } from '../theme/palette.ts';

interface Line {
  kind: keyof typeof LOOKS;
  text: string;
}

/** The tints are translucent, so that they suit both themes. */
const LOOKS = {
  same: { tag: 'span', sign: ' ', tint: 'transparent' },
  removed: { tag: 'del', sign: '−', tint: 'rgba(239, 68, 68, 0.16)' },
  added: { tag: 'ins', sign: '+', tint: 'rgba(34, 197, 94, 0.16)' },
} as const;

/** Past this, finding the shortest diff would freeze the page. */
const MAX_EDITS = 2000;

function linesOf(kind: Line['kind'], text: string): Line[] {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  return lines.map((line) => ({ kind, text: line }));
}

function compare(before: string, after: string): Line[] {
  const ended = (text: string): string => (text === '' ? '' : `${text}\n`);
  const changes = diffLines(ended(before), ended(after), { maxEditLength: MAX_EDITS });
  if (!changes) return [...linesOf('removed', before), ...linesOf('added', after)];
  return changes.flatMap(({ added, removed, value }) =>
    linesOf(added ? 'added' : removed ? 'removed' : 'same', value),
  );
}

/** Two texts, line by line. A sign marks each change, so that colour is not the only cue. */
export function TextDiff({ before, after }: { before: string; after: string }): ReactElement {
  const lines = useMemo(() => compare(before, after), [before, after]);
  return (
    <Box
      sx={{
        border: 1,
        borderColor: 'divider',
        borderRadius: 1,
        py: 0.5,
        fontFamily: MONOSPACE,
        fontSize: 12.5,
        lineHeight: 1.65,
        '& > *': { display: 'block', pl: 3.5, pr: 1, textDecoration: 'none' },
      }}
    >
      {lines.map(({ kind, text }, index) => {
        const { tag: Tag, sign, tint } = LOOKS[kind];
        return (
          <Tag
            key={index}
            style={{ background: tint, whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
          >
            <span style={{ display: 'inline-block', width: 18, marginLeft: -18 }}>{sign}</span>
            {text}
          </Tag>
        );
      })}
    </Box>
  );
}
