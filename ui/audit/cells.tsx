import { Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-admin';
import { TwoLines } from '../components/Rows.tsx';
import { MONOSPACE } from '../theme/palette.ts';
import { historyPath, SUBJECT_LABELS, type SubjectRef, type SubjectType } from './subjects.ts';
import { formatMoment } from './time.ts';
import { useZone, useZonedPath } from './zone.ts';

/** Leads to the subject's history. */
export function SubjectLink({
  children,
  ...subject
}: SubjectRef & { children: ReactNode }): ReactElement {
  const zoned = useZonedPath();
  return <Link to={zoned(historyPath(subject))}>{children}</Link>;
}

interface Resource {
  resourceType: SubjectType;
  resourceId: string;
  resourceName: string;
  resourceActive?: boolean;
}

export function ResourceCell({ row }: { row: Resource }): ReactElement {
  const link = (
    <SubjectLink type={row.resourceType} id={row.resourceId}>
      {row.resourceName}
    </SubjectLink>
  );
  const note =
    SUBJECT_LABELS[row.resourceType] + (row.resourceActive === false ? ', inactive' : '');
  return <TwoLines main={link} note={note} />;
}

interface Holder {
  userId: string | null;
  username: string | null;
  address?: string | null;
}

export function PersonCell({ row }: { row: Holder }): ReactElement {
  if (row.userId === null) return <TwoLines main={row.address} note="No account" />;
  const link = (
    <SubjectLink type="user" id={row.userId}>
      {row.username}
    </SubjectLink>
  );
  return <TwoLines main={link} note={row.address ?? row.userId} />;
}

/** An instant in the chosen time zone, on one line. */
export function Moment({ at }: { at: string }): ReactElement {
  return <span className="nowrap">{formatMoment(at, useZone())}</span>;
}

/** A hash in full, on two lines. One click selects all of it, for copying. */
export function Digest({ value }: { value: string }): ReactElement {
  return (
    <Box
      component="code"
      sx={{
        display: 'block',
        width: `calc(${Math.ceil(value.length / 2)}ch + 2px)`,
        fontFamily: MONOSPACE,
        fontSize: 11.5,
        wordBreak: 'break-all',
        userSelect: 'all',
      }}
    >
      {value}
    </Box>
  );
}
