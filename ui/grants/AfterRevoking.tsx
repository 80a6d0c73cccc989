// What is left once a grant has been revoked.
import { Alert, Box } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { useDataProvider } from 'react-admin';
import {
  type AccessPath,
  type Grant,
  pathInWords,
  type PersonWithAccess,
} from '../../contracts/grants.ts';
import { formatDateTime } from '../components/format.ts';
import { roleReached } from './share/roles.ts';
import { useSources } from './useSources.ts';

/** A person's other ways to the resource. Claims no loss: they may have it in ways that are no grant. */
export function KeptAccess({ grant }: { grant: Grant }): ReactElement {
  const { userId, resourceType, resourceId } = grant;
  const dataProvider = useDataProvider();
  const { data } = useQuery({
    queryKey: ['kept-access', grant.id],
    queryFn: () =>
      dataProvider.getList<PersonWithAccess>('shares/people', {
        filter: { id: [userId] },
        meta: { resourceType, resourceId },
      }),
    enabled: userId !== null,
    gcTime: 0,
  });
  const person = data?.data.find(({ id }) => id === userId);
  if (!person)
    return <div>{userId ? 'They' : 'Its members'} keep what other grants give them.</div>;

  const others = person.paths.filter(({ grantId }) => grantId !== grant.id);
  if (others.length === 0) {
    const inside = resourceType === 'folder' && ' Grants on what is in it stay.';
    return <div>No other grant gives them access to it.{inside}</div>;
  }
  const line = (path: AccessPath): ReactElement => (
    <li key={path.grantId}>
      {roleReached(resourceType, { ...person, ...path, paths: [path] }).label}, {pathInWords(path)}
      {path.expiresAt && `, until ${formatDateTime(path.expiresAt)}`}
    </li>
  );
  return (
    <Alert severity="warning">
      They keep access by other grants:
      <Box component="ul" sx={{ m: 0, pl: 2.5 }}>
        {others.map(line)}
      </Box>
    </Alert>
  );
}

/** The other half of being an author, which outlasts `write` on a folder. */
export function KeptSources({ grant }: { grant: Grant }): ReactNode {
  const sources = useSources(grant);
  if (!sources) return <div>Grants on data sources stay.</div>;
  if (sources.length === 0) return null;
  return (
    <Alert severity="warning">
      Their grants on data sources stay: {sources.join(', ')}. These count wherever they can author,
      now or later. Revoke them under Access Control if they should end too.
    </Alert>
  );
}
