import { Alert, Stack, TextField } from '@mui/material';
import type { ReactElement } from 'react';
import { Navigate, Route, Routes, useSearchParams } from 'react-router';
import { zoneProblem } from '../../contracts/time-zones.ts';
import { useConfig } from '../api/hooks.ts';
import { PageHeader, RouteTabs } from '../components/PageHeader.tsx';
import { Problem } from '../components/States.tsx';
import { AccessView } from './access/AccessView.tsx';
import { ChangesView } from './access/ChangesView.tsx';
import { AccountsView } from './AccountsView.tsx';
import { ActivityView } from './events/ActivityView.tsx';
import { HistoryView, SubjectsView } from './events/HistoryView.tsx';
import { EvidenceView } from './EvidenceView.tsx';
import { linkProblem } from './filters/link-problem.ts';
import { useSetFilters, useViewName } from './filters/useFilters.ts';
import { IntegrityView } from './integrity/IntegrityView.tsx';
import { READERS_ZONE, useZone, useZonedPath, ZONE_PARAMETER } from './zone.ts';

const VIEWS = [
  { path: 'activity', label: 'Activity', View: ActivityView },
  { path: 'access', label: 'Access', View: AccessView },
  { path: 'changes', label: 'Access Changes', View: ChangesView },
  { path: 'accounts', label: 'Accounts', View: AccountsView },
  { path: 'history', label: 'History', View: SubjectsView },
  { path: 'evidence', label: 'Evidence', View: EvidenceView },
  { path: 'integrity', label: 'Integrity', View: IntegrityView },
];
const TABS = VIEWS.map(({ path, label }) => ({ to: `/audit/${path}`, label }));

function problemOf(zone: string): string | undefined {
  return zone === READERS_ZONE ? undefined : zoneProblem(zone);
}

function ZoneSelect(): ReactElement {
  const zone = useZone();
  const set = useSetFilters();
  const likely = [READERS_ZONE, useConfig()?.timeZone ?? 'UTC', 'UTC'];
  const usable = likely.filter((each) => !problemOf(each));
  const zones = [...new Set([...usable, ...Intl.supportedValuesOf('timeZone'), zone])];
  return (
    <TextField
      select
      label="Time zone"
      value={zone}
      onChange={(event) => set({ [ZONE_PARAMETER]: event.target.value })}
      slotProps={{ select: { native: true } }}
      sx={{ width: 200 }}
    >
      {zones.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </TextField>
  );
}

/** The view that the link asks for, unless a part of its question cannot be read. */
function Answer(): ReactElement {
  const [search] = useSearchParams();
  const set = useSetFilters();
  const zoned = useZonedPath();
  const badZone = problemOf(useZone());
  const badFilter = linkProblem(search, useViewName());
  if (badZone) {
    return (
      <Alert severity="error">
        The link's {ZONE_PARAMETER} {badZone}.
      </Alert>
    );
  }
  if (badFilter) {
    return (
      <Problem remedy="Remove" onRemedy={() => set({ [badFilter.name]: '' })}>
        In the link, {badFilter.message}.
      </Problem>
    );
  }
  return (
    <Stack sx={{ gap: 2 }}>
      <Routes>
        {VIEWS.map(({ path, View }) => (
          <Route key={path} path={path} element={<View />} />
        ))}
        <Route path="history/:type/:id" element={<HistoryView />} />
        <Route path="*" element={<Navigate replace to={zoned('/audit/activity')} />} />
      </Routes>
    </Stack>
  );
}

export default function AuditPage(): ReactElement {
  const zoned = useZonedPath();
  return (
    <>
      <PageHeader
        title="Audit"
        subtitle="Who did what, who could do what on any day, and whether the record is unaltered."
        actions={<ZoneSelect />}
      />
      <RouteTabs label="Audit views" tabs={TABS} linkTo={zoned} />
      <Answer />
    </>
  );
}
