import { Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link, useFieldValue } from 'react-admin';
import { TwoLines } from '../components/Rows.tsx';
import { MONOSPACE } from '../theme/palette.ts';
import { SUBJECT_LABELS, type SubjectRef, type SubjectType } from './subjects.ts';
import { formatMoment } from './time.ts';
import { useZone, useZonedPath } from './zone.ts';

type Named = SubjectRef & { name: ReactNode };

/** Leads to the subject's history. */
export function SubjectLink({ type, id, name }: Named): ReactElement {
  const zoned = useZonedPath();
  return <Link to={zoned(`/audit/history/${type}/${encodeURIComponent(id)}`)}>{name}</Link>;
}

interface Resource {
  resourceType: SubjectType;
  resourceId: string;
  resourceName: string;
  resourceActive?: boolean;
}

/** The note is the resource's type, unless another is given. */
export function resourceCell(row: Resource, note?: string): ReactElement {
  const link = <SubjectLink type={row.resourceType} id={row.resourceId} name={row.resourceName} />;
  const type =
    SUBJECT_LABELS[row.resourceType] + (row.resourceActive === false ? ', inactive' : '');
  return <TwoLines main={link} note={note ?? type} />;
}

interface Holder {
  userId: string | null;
  username: string | null;
  address?: string | null;
}

export function personCell({ userId, username, address }: Holder): ReactElement {
  if (userId === null) return <TwoLines main={address} note="No account" />;
  const link = <SubjectLink type="user" id={userId} name={username} />;
  return <TwoLines main={link} note={address ?? userId} />;
}

/** An instant in the chosen time zone, on one line. */
export function Moment({ at, prefix = '' }: { at: string; prefix?: string }): ReactElement {
  return <span className="nowrap">{prefix + formatMoment(at, useZone())}</span>;
}

/** The `field` of a column whose `source` is an instant. Shows it as a `Moment`, or Never. */
export function MomentField({ source }: { source: string }): ReactNode {
  const at: string | null = useFieldValue({ source });
  return at ? <Moment at={at} /> : 'Never';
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
