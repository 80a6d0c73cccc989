import { Box, Button } from '@mui/material';
import { type ReactElement, useRef, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { type InstantReport, type ReportKind, reportMessages } from '../../../contracts/reports.ts';
import { ApiError } from '../../api/api-error.ts';
import { useSave } from '../../api/hooks.ts';
import { refreshAll } from '../../api/query-client.ts';
import { CheckedForm, FormProblem, useCheckedForm } from '../../components/CheckedForm.tsx';
import { RESOURCE_TYPE_LABELS } from '../../components/labels.ts';
import { PageHeader } from '../../components/PageHeader.tsx';
import { KeepInput } from '../../components/UnsavedInput.tsx';
import { folderAddress } from '../../folders/items.ts';
import { type Draft, inputOf, savingOf, valuesOf } from '../form/draft.ts';
import { RESOURCES } from '../kinds.ts';
import { goToPreview } from './PreviewPane.tsx';
import { type EditorValues, titleOf } from './useSections.ts';
import { Workbench } from './Workbench.tsx';

/** On a wide screen the page stands still, and each of its two sides scrolls by itself. */
const PAGE = {
  display: 'grid',
  columnGap: 2,
  gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: 'minmax(0, 1fr) auto' },
  gridTemplateRows: { lg: 'auto auto minmax(0, 1fr)' },
  height: { lg: 'max(100dvh - 88px, 520px)' },
  mt: { lg: -1 },
  mb: { xs: -8, lg: -6 },
};
const ACTIONS = {
  gridArea: { lg: '1 / 2' },
  position: { xs: 'sticky', lg: 'static' },
  bottom: 0,
  zIndex: 3,
  display: 'flex',
  justifyContent: 'flex-end',
  alignItems: 'flex-start',
  flexWrap: 'wrap',
  gap: 1,
  py: { xs: 1.5, lg: 0 },
  bgcolor: 'background.default',
};
const NOTICE = {
  gridColumn: '1 / -1',
  gridRow: { lg: 2 },
  position: { xs: 'sticky', lg: 'static' },
  top: 60,
  zIndex: 3,
  bgcolor: 'background.default',
};

/** The sections are saved as a whole, so saving again would undo what someone else did to any of them. */
function namingLosses(error: ApiError, opened: InstantReport): ApiError {
  const latest = error.details?.latest as InstantReport | undefined;
  if (!latest || !error.errors.sections) return error;
  const before = opened.sections.map((section) => JSON.stringify(section));
  const changed = latest.sections.flatMap((section, index) =>
    before.includes(JSON.stringify(section)) ? [] : [`"${titleOf(section, index)}"`],
  );
  const what = changed.length > 0 ? changed.join(', ') : 'the list of sections';
  const message = `Someone else changed this while you were editing. Your input is kept, but saving again undoes their change to ${what}. To keep it, reload the page and make your changes again.`;
  return new ApiError(409, { code: error.code, message, errors: error.errors });
}

interface Props {
  kind: ReportKind;
  /** What the form starts with. */
  draft: Draft;
  /** The report to change. Without one, a new report is made. */
  editing?: InstantReport;
  isUnsaved?: boolean;
  usualLocale: string;
}

/** The editor's page: one form around the whole report, which is saved as the dialog's is. */
export function EditorForm(props: Props): ReactElement {
  const { kind, draft, editing, isUnsaved = false, usualLocale } = props;
  const list = folderAddress(kind, draft.folderId || null);
  const navigate = useNavigate();
  const save = useSave(RESOURCES[kind], editing);
  // The form takes the path off a field's message, and with it the number of the section.
  const [refusal, setRefusal] = useState<string>();

  const [knownProblem, setKnownProblem] = useState<string>();
  const toldProblem = useRef<string>(undefined);

  const form = useCheckedForm<EditorValues, object>({
    ...savingOf(kind, !editing),
    defaultValues: {
      ...valuesOf(draft),
      locale: draft.locale ?? usualLocale,
      sections: draft.sections.map((section, key) => ({ ...section, key })),
    },
    // `query` and `chart` would override the first section.
    toInput: (values) => ({
      ...inputOf(values, editing, usualLocale),
      query: undefined,
      chart: undefined,
    }),
    async onSubmit(body, { reason }) {
      if (knownProblem && knownProblem !== toldProblem.current) {
        toldProblem.current = knownProblem;
        const message = `${knownProblem} Mend that, or save again to keep the report as it is.`;
        throw new ApiError(400, { code: 'invalid', message, errors: {} });
      }
      try {
        const saved = await save({ ...body, query: undefined, reason: reason || undefined });
        void navigate(folderAddress(kind, saved.folderId), { state: { keepsInput: true } });
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        setRefusal(error.errors.sections);
        throw editing && error.code === 'stale_version' ? namingLosses(error, editing) : error;
      }
      refreshAll();
    },
  });

  // A first section without a query says so itself.
  const problem = form.problem === reportMessages.queryRequired ? null : form.problem;
  return (
    <CheckedForm form={form}>
      <KeepInput hasChanged={() => isUnsaved || form.hasChanged()} />
      <Box sx={PAGE}>
        <PageHeader title={`${editing ? 'Edit' : 'Create'} ${RESOURCE_TYPE_LABELS[kind]}`} />
        <Box sx={NOTICE}>
          <FormProblem problem={problem} sx={{ mb: 2 }} />
        </Box>
        <Workbench
          {...{ kind, usualLocale, refusal }}
          reportId={editing?.id}
          onKnownProblem={setKnownProblem}
        />
        <Box sx={ACTIONS}>
          <Button onClick={goToPreview} sx={{ mr: 'auto', display: { lg: 'none' } }}>
            Preview
          </Button>
          <Button variant="outlined" component={Link} to={list}>
            Cancel
          </Button>
          {/* With a submit button, Enter in any input would save the report and leave the page. */}
          <Button variant="contained" onClick={form.submit}>
            {editing ? 'Update Report' : 'Create Report'}
          </Button>
        </Box>
      </Box>
    </CheckedForm>
  );
}
