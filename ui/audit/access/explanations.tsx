// Why someone had access, and which rows it gave them.
import { Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { type AccessRow, mailWaysInWords, type OwnRows } from '../../../contracts/audit.ts';
import { type AccessPath, pathInWords } from '../../../contracts/grants.ts';
import { sourceName } from '../../../contracts/own-rows.ts';
import { valueText } from '../../../contracts/parameter-values.ts';
import { FROM_EMAIL } from '../../../contracts/parameters.ts';
import { ACCESS_LEVEL_LABELS } from '../../components/labels.ts';
import { Moment } from '../cells.tsx';

const NOTE = { typography: 'caption', color: 'text.secondary', whiteSpace: 'normal' };
/** The exports have every value. */
const MOST_CHARACTERS = 200;

export function Note({ children }: { children: ReactNode }): ReactElement {
  return <Box sx={{ ...NOTE, overflowWrap: 'anywhere' }}>{children}</Box>;
}

/** Whether there is no more to say than that they had a grant. */
export function isPlain(paths: AccessPath[]): boolean {
  return paths.every(({ groupId, folderId }) => groupId === null && folderId === null);
}

function levelOf({ accessLevel, runOnly }: AccessPath): string {
  return runOnly ? 'Run only' : ACCESS_LEVEL_LABELS[accessLevel];
}

/** A line for each path. Among several, each says what it gave. */
export function Paths({ paths, prefix }: { paths: AccessPath[]; prefix?: string }): ReactNode {
  return paths.map((path) => (
    <Note key={path.grantId}>
      {prefix}
      {paths.length > 1 && `${levelOf(path)} `}
      {pathInWords(path)}
      {path.expiresAt && (
        <>
          , <Moment prefix="until " at={path.expiresAt} />
        </>
      )}
    </Note>
  ));
}

/** For a recipient who was in one of the report's groups, a line for each way the mail came. */
export function MailWays({ row }: { row: Pick<AccessRow, 'isListed' | 'mailGroups'> }): ReactNode {
  return mailWaysInWords(row).map((way) => <Note key={way}>{way}</Note>);
}

/** As in "region: East, West", or "no region". */
export function limitsInWords(ownRows: OwnRows): string {
  if (!ownRows) return 'not limited';
  const limits = ownRows.map(({ from, values }) =>
    values.length > 0
      ? `${sourceName({ from })}: ${valueText(values, MOST_CHARACTERS)}`
      : `no ${from === FROM_EMAIL ? 'confirmed ' : ''}${sourceName({ from })}`,
  );
  return limits.join('; ');
}

export function OwnRowsNote({ ownRows }: { ownRows: OwnRows }): ReactNode {
  return ownRows && <Note>Own rows, {limitsInWords(ownRows)}</Note>;
}
