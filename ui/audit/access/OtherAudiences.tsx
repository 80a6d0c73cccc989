import { Alert } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import type { OtherAudience } from '../../../contracts/audit.ts';
import { useActions } from '../../api/data-provider.ts';
import { withQuery } from '../../api/request.ts';
import { ErrorState } from '../../components/States.tsx';
import { SubjectLink } from '../cells.tsx';
import { useFilters } from '../filters/useFilters.ts';

function Destinations({ destinations }: Pick<OtherAudience, 'destinations'>): ReactElement {
  return (
    <div>
      This report was also set to go to{' '}
      {destinations.length > 1 ? 'the destinations ' : 'the destination '}
      {destinations.map(({ id, name }, index) => (
        <Fragment key={id}>
          {index > 0 && ', '}
          <SubjectLink type="destination" id={id} name={name} />
        </Fragment>
      ))}
      . Almanac does not know who could read it there.
    </div>
  );
}

/** Says where the chosen report was set to go that no row of its access can show. */
export function OtherAudiences(): ReactNode {
  const { read } = useActions();
  const { at, resource } = useFilters();
  const { resourceType, resourceId } = resource;
  const filter = { resourceId, via: 'recipient' };
  const path = withQuery('/audit/access', { at, filter, range: [0, 0] });
  const { data, error, refetch } = useQuery({
    queryKey: ['other-audiences', path],
    queryFn: () => read<{ otherAudiences: OtherAudience[] }>(path),
    enabled: resourceType === 'auto_mail',
  });

  if (error) return <ErrorState error={error} onRetry={refetch} />;
  const audience = data?.otherAudiences[0];
  if (!audience) return null;
  const { fromData, destinations } = audience;
  return (
    <Alert severity="info" role="note" sx={{ overflowWrap: 'anywhere' }}>
      {fromData && (
        <div>
          This report was set to go to recipients from its data. They are not listed here, and can
          differ with each delivery.
        </div>
      )}
      {destinations.length > 0 && <Destinations destinations={destinations} />}
    </Alert>
  );
}
