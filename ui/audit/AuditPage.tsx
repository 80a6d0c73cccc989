import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import { type ReactElement, useState } from 'react';
import { Navigate, Route, Routes } from 'react-router';
import { useConfig } from '../api/useApi.ts';
import { Options } from '../components/Options.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { RouteTabs } from '../components/RouteTabs.tsx';
import { AccessView } from './access/AccessView.tsx';
import { ChangesView } from './access/ChangesView.tsx';
import { AccountsView } from './AccountsView.tsx';
import { ActivityView } from './events/ActivityView.tsx';
import { HistoryView } from './events/HistoryView.tsx';
import { SubjectsView } from './events/SubjectsView.tsx';
import { EvidenceView } from './EvidenceView.tsx';
import { IntegrityView } from './integrity/IntegrityView.tsx';
import { AuditZone, READERS_ZONE } from './zone.ts';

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

function ZoneSelect(props: { zone: string; onChange: (zone: string) => void }): ReactElement {
  const likely = [READERS_ZONE, useConfig()?.timeZone ?? 'UTC', 'UTC'];
  const zones = [...new Set([...likely, ...Intl.supportedValuesOf('timeZone')])];
  return (
    <TextField
      select
      label="Time zone"
      value={props.zone}
      onChange={(event) => props.onChange(event.target.value)}
      slotProps={{ select: { native: true } }}
      sx={{ width: 200 }}
    >
      <Options choices={zones.map((zone) => ({ value: zone, label: zone }))} />
    </TextField>
  );
}

export default function AuditPage(): ReactElement {
  const [zone, setZone] = useState(READERS_ZONE);
  return (
    <AuditZone value={zone}>
      <PageHeader
        title="Audit"
        subtitle="Who did what, who could do what on any day, and whether the record is unaltered."
        actions={<ZoneSelect zone={zone} onChange={setZone} />}
      />
      <RouteTabs label="Audit views" tabs={TABS} />
      <Stack sx={{ gap: 2 }}>
        <Routes>
          {VIEWS.map(({ path, View }) => (
            <Route key={path} path={path} element={<View />} />
          ))}
          <Route path="history/:type/:id" element={<HistoryView />} />
          <Route path="*" element={<Navigate replace to="/audit/activity" />} />
        </Routes>
      </Stack>
    </AuditZone>
  );
}
