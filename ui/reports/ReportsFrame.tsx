import Add from '@mui/icons-material/Add';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import type { ReactElement, ReactNode } from 'react';
import { useCanAccess } from 'react-admin';
import type { ReportDefinition, ReportKind } from '../../contracts/reports.ts';
import { useConfig } from '../api/useApi.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { RouteTabs } from '../components/RouteTabs.tsx';
import { useCreateDialog } from '../components/useCreateDialog.ts';
import { blankDefinition } from './form/definition.ts';
import { RESOURCES } from './kinds.ts';

interface Props {
  kind: ReportKind;
  title: string;
  subtitle: string;
  /** The tab beside the reports' own. */
  history: { to: string; label: string };
  createDialog: (blank: ReportDefinition, onClose: () => void) => ReactNode;
  children: ReactNode;
}

/** What a kind of report and its history have in common: the heading, the tabs and Create Report. */
export function ReportsFrame(props: Props): ReactElement {
  const resource = RESOURCES[props.kind];
  const { canAccess: mayCreate } = useCanAccess({ resource, action: 'create' });
  const config = useConfig();
  const create = useCreateDialog();
  const createButton = mayCreate && (
    <Button variant="contained" startIcon={<Add />} onClick={create.open}>
      Create Report
    </Button>
  );
  return (
    <>
      <PageHeader title={props.title} subtitle={props.subtitle} actions={createButton} />
      <RouteTabs
        label="Sections"
        tabs={[{ to: `/${resource}`, label: 'Reports' }, props.history]}
      />
      <Stack spacing={2} useFlexGap>
        {props.children}
      </Stack>
      {mayCreate &&
        create.isOpen &&
        config &&
        props.createDialog(blankDefinition(config.timeZone), create.close)}
    </>
  );
}
