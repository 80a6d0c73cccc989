import Link from '@mui/material/Link';
import type { ReactElement, ReactNode } from 'react';
import { Link as RouterLink } from 'react-router';
import { TwoLines } from '../components/TwoLines.tsx';
import { historyPath, SUBJECT_LABELS, type SubjectRef, type SubjectType } from './subjects.ts';
import { useZonedPath } from './zone.ts';

/** Leads to the subject's history. */
export function SubjectLink({
  children,
  ...subject
}: SubjectRef & { children: ReactNode }): ReactElement {
  const zoned = useZonedPath();
  return (
    <Link component={RouterLink} to={zoned(historyPath(subject))}>
      {children}
    </Link>
  );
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
