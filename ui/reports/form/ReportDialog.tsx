import { Button, Tooltip } from '@mui/material';
import { type ComponentProps, type ReactElement, type ReactNode, use, useRef } from 'react';
import { useFormContext } from 'react-hook-form';
import { plainSection } from '../../../contracts/layout.ts';
import type { InstantReport, ReportKind } from '../../../contracts/reports.ts';
import { useConfig, useSave } from '../../api/hooks.ts';
import { hasUnsavedInput } from '../../api/unsaved-input.ts';
import { FormChecks } from '../../components/CheckedForm.tsx';
import { passesChecks } from '../../components/form-checks.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { InputRow, MoreOptions } from '../../components/Inputs.tsx';
import { RESOURCE_TYPE_LABELS } from '../../components/labels.ts';
import { ViewDialog } from '../../components/record-dialogs.tsx';
import { ErrorState } from '../../components/States.tsx';
import { useFollowInto } from '../../folders/useFolders.ts';
import { useOpenEditor } from '../editor/open-editor.ts';
import { RESOURCES } from '../kinds.ts';
import {
  type Draft,
  inputOf,
  needsEditor,
  type ReportValues,
  savingOf,
  valuesOf,
} from './draft.ts';
import { DataSourceInput, LockedInput, MaxRangeInput, NameInput, ReasonInput } from './inputs.tsx';
import { PlaceInputs, useNewDraft } from './new-report.tsx';
import { PausedCopyNotice } from './paused-copy.tsx';

export interface ReportFormProps<Definition> {
  /** What the form starts with. */
  initial: Definition;
  /** The report to change. Without one, a new report is made. */
  editing?: InstantReport;
  onClose: () => void;
}

interface Props extends ReportFormProps<Draft> {
  kind: ReportKind;
  /** What this kind of report has under More Options. */
  options: ComponentProps<typeof MoreOptions>;
  children: ReactNode;
}

function EditorButton(props: Pick<Props, 'kind' | 'editing' | 'onClose'>): ReactElement {
  const { kind, editing, onClose } = props;
  const { getValues } = useFormContext<ReportValues>();
  const openEditor = useOpenEditor(kind);
  const checks = use(FormChecks);

  function open(): void {
    // Only values go along, so text that is none yet would be lost.
    if (!passesChecks(checks)) return;
    const typed = getValues();
    const { query, chart } = typed;
    const [first = plainSection(query), ...further] = typed.sections;
    const draft = { ...typed, sections: [{ ...first, query, chart }, ...further] };
    const isUnsaved = hasUnsavedInput.get();
    onClose();
    openEditor({ id: editing?.id, draft, editing, isUnsaved });
  }

  return (
    <Tooltip describeChild title="For several sections, formats and totals, with a live preview">
      <Button onClick={open} sx={{ mr: 'auto', ml: -1.75 }}>
        Open in Editor
      </Button>
    </Tooltip>
  );
}

function ReportForm(props: Props): ReactElement {
  const { kind, initial, editing, options, children, onClose } = props;
  const save = useSave(RESOURCES[kind], editing);
  const config = useConfig();
  const followInto = useFollowInto(kind);
  const made = useRef<InstantReport>(undefined);

  async function submit(body: object, { reason }: ReportValues): Promise<void> {
    const saved = await save({ ...body, reason: reason || undefined });
    if (!editing) made.current = saved;
  }
  function close(): void {
    onClose();
    if (made.current) followInto(made.current.folderId);
  }

  return (
    <FormDialog<ReportValues, object>
      {...savingOf(kind, !editing)}
      size="md"
      title={`${editing ? 'Edit' : 'Create'} ${RESOURCE_TYPE_LABELS[kind]}`}
      submitLabel={editing ? 'Update Report' : 'Create Report'}
      actions={<EditorButton {...{ kind, editing, onClose }} />}
      defaultValues={valuesOf(initial)}
      toInput={(values) => ({
        ...inputOf(values, editing, config?.locale),
        // A plain section says no more than `query` and `chart`, and a new one has no query yet.
        sections: needsEditor(values) ? values.sections : undefined,
      })}
      onSubmit={submit}
      onClose={close}
    >
      <PausedCopyNotice />
      <InputRow>
        <NameInput autoFocus />
        <DataSourceInput />
      </InputRow>
      {!editing && <PlaceInputs />}
      {children}
      <MoreOptions {...options} fields={[...options.fields, 'maxRangeDays', 'locked', 'reason']}>
        {options.children}
        <MaxRangeInput />
        <LockedInput />
        {editing && <ReasonInput />}
      </MoreOptions>
    </FormDialog>
  );
}

function NewReportForm(props: Props): ReactNode {
  const { data, error, refetch } = useNewDraft(props.initial);
  if (data) return <ReportForm {...props} initial={data} />;
  if (!error) return null;
  return (
    <ViewDialog title={`Create ${RESOURCE_TYPE_LABELS[props.kind]}`} onClose={props.onClose}>
      <ErrorState error={error} onRetry={refetch} />
    </ViewDialog>
  );
}

/**
 * The form that creates or edits either kind of report, around the inputs of that kind. It changes
 * only `query` and `chart`, which the server lays over the first section.
 */
export function ReportDialog(props: Props): ReactElement {
  return props.editing ? <ReportForm {...props} /> : <NewReportForm {...props} />;
}
