import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { useResourceContext } from 'react-admin';
import { useLocation, useNavigate, useParams } from 'react-router';
import { deniedMessage } from '../../../contracts/access.ts';
import type { PublicConfig } from '../../../contracts/auth.ts';
import type { InstantReport, ReportKind } from '../../../contracts/reports.ts';
import { useApi } from '../../api/hooks.ts';
import { apiPath } from '../../api/resources.ts';
import { Loaded } from '../../components/States.tsx';
import { useMayCreateReports } from '../../folders/useAuthoring.ts';
import { AccessDeniedPage } from '../../layout/Notices.tsx';
import { blankDefinition, scheduled } from '../form/draft.ts';
import { useNewDraft } from '../form/new-report.tsx';
import { RESOURCES } from '../kinds.ts';
import { EditorForm } from './EditorForm.tsx';
import type { Handover } from './open-editor.ts';

/** Takes the draft out of the history entry, so that Back does not bring it up after it was saved. */
function useHandover(): Handover {
  const { pathname, state } = useLocation();
  const navigate = useNavigate();
  const [handover] = useState<Handover>(state?.handover ?? {});
  useEffect(() => {
    if (state?.handover) void navigate(pathname, { replace: true });
  }, [state, pathname, navigate]);
  return handover;
}

interface Props {
  kind: ReportKind;
  config: PublicConfig;
  handover: Handover;
}

function NewReport({ kind, config, handover }: Props): ReactElement {
  const blank = blankDefinition(config.timeZone);
  const { draft = kind === 'auto_mail' ? scheduled(blank) : blank, isUnsaved } = handover;
  // A run of an instant report is otherwise named after its id, which no reader wants.
  const fileName =
    draft.fileName ?? (kind === 'instant_report' ? '{{report_name}} {{period}}' : null);
  const start = useNewDraft({ ...draft, fileName });
  // Once the form is up it stays, with what was typed. The server checks again when it is saved.
  const mayCreate = useMayCreateReports();
  const [wasAllowed, setAllowed] = useState(mayCreate);
  if (mayCreate && !wasAllowed) setAllowed(true);
  return (
    <Loaded query={start}>
      {(placed) =>
        wasAllowed ? (
          <EditorForm {...{ kind, isUnsaved }} draft={placed} usualLocale={config.locale} />
        ) : (
          <AccessDeniedPage />
        )
      }
    </Loaded>
  );
}

/** Holds on to the report as it was first loaded, whatever happens to it while it is edited. */
function StoredReport({ kind, config, handover, id }: Props & { id: string }): ReactNode {
  const [editing, setEditing] = useState(handover.editing);
  const stored = useApi<InstantReport>(apiPath(RESOURCES[kind], id), {
    enabled: !editing,
    gcTime: 0,
  });
  if (!editing && stored.data) setEditing(stored.data);
  if (!editing) return <Loaded query={stored}>{() => null}</Loaded>;
  if (!editing.can.write) return <AccessDeniedPage message={deniedMessage('edit')} />;
  const { draft = editing, isUnsaved } = handover;
  return <EditorForm {...{ kind, draft, editing, isUnsaved }} usualLocale={config.locale} />;
}

function Editor({ kind, id }: { kind: ReportKind; id?: string }): ReactElement {
  const handover = useHandover();
  return (
    <Loaded query={useApi<PublicConfig>('/config', { staleTime: Infinity })}>
      {(config) =>
        id === undefined ? (
          <NewReport {...{ kind, config, handover }} />
        ) : (
          <StoredReport {...{ kind, config, handover, id }} />
        )
      }
    </Loaded>
  );
}

export default function EditorPage(): ReactElement {
  const kind = useResourceContext() === RESOURCES.auto_mail ? 'auto_mail' : 'instant_report';
  const { id } = useParams();
  return <Editor key={`${kind}/${id}`} kind={kind} id={id} />;
}
