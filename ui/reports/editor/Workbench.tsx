import { Box, Stack } from '@mui/material';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { useEvent } from 'react-admin';
import { useFormState } from 'react-hook-form';
import type { ReportKind } from '../../../contracts/reports.ts';
import { NameInput } from '../form/inputs.tsx';
import { PlaceInputs } from '../form/new-report.tsx';
import { PausedCopyNotice } from '../form/paused-copy.tsx';
import { isRunShortcut, useTables } from '../sql/SqlInput.tsx';
import { DraftingContext } from '../sql/useDraftChoices.ts';
import { type ChosenColumn, ColumnMenu, menuPosition, type OpenColumn } from './ColumnMenu.tsx';
import { PreviewPane } from './PreviewPane.tsx';
import { SectionList } from './SectionList.tsx';
import { Settings } from './Settings.tsx';
import { useLivePreview } from './useLivePreview.ts';
import { useSections } from './useSections.ts';

const SIDES = {
  gridColumn: '1 / -1',
  gridRow: { lg: 3 },
  display: 'grid',
  gap: 2,
  gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: 'minmax(400px, 2fr) minmax(0, 3fr)' },
  gridTemplateRows: { lg: 'minmax(0, 1fr)' },
};
/** The padding leaves room for the focus rings, which scrolling would cut off. */
const INPUTS = { overflowY: { lg: 'auto' }, m: -0.5, p: 0.5, '& > *': { flexShrink: 0 } };

interface Props {
  kind: ReportKind;
  reportId?: string;
  usualLocale: string;
  /** The server's words for why it refused the sections. */
  refusal?: string;
  /** Is told what the preview has shown will fail. */
  onKnownProblem: (problem: string | undefined) => void;
}

/** The report's inputs on one side, and its preview on the other. */
export function Workbench(props: Props): ReactElement {
  const { kind, reportId, usualLocale, refusal, onKnownProblem } = props;
  const sections = useSections(refusal);
  const preview = useLivePreview(kind, reportId, usualLocale);
  const tables = useTables(kind, reportId);

  const { failure } = preview.drawings.screen;
  const hasFailed = failure?.query !== undefined && !preview.isStale;
  const problem = hasFailed ? 'A query failed in the preview.' : preview.mailProblem;
  useEffect(() => onKnownProblem(problem), [problem, onKnownProblem]);

  const [chosen, setChosen] = useState<ChosenColumn>();
  const openColumn: OpenColumn = useEvent((key, name, button) =>
    setChosen({ key, name, position: menuPosition(button) }),
  );

  // An input that was folded away could not take the focus when its error came.
  const inputs = useRef<HTMLDivElement>(null);
  const { submitCount } = useFormState();
  useEffect(() => {
    if (submitCount === 0) return;
    const frame = requestAnimationFrame(() =>
      inputs.current?.querySelector<HTMLElement>('[aria-invalid=true], [data-fault]')?.focus(),
    );
    return () => cancelAnimationFrame(frame);
  }, [submitCount]);

  function runOnShortcut(event: KeyboardEvent): void {
    // In a query of choices, the shortcut tries that query.
    if (!isRunShortcut(event) || (event.target as Element).closest('[data-runs-itself]')) return;
    event.preventDefault();
    event.stopPropagation();
    preview.start();
  }

  return (
    <DraftingContext value={preview.drafting}>
      <Box sx={SIDES} onKeyDownCapture={runOnShortcut}>
        <Stack ref={inputs} spacing={2} useFlexGap sx={INPUTS}>
          <PausedCopyNotice />
          <NameInput autoFocus={!reportId} />
          {!reportId && <PlaceInputs />}
          <SectionList {...{ sections, preview, tables, openColumn }} />
          <Settings
            kind={kind}
            reportId={reportId}
            columns={preview.columns}
            onMailOpened={preview.setView}
          />
        </Stack>
        <PreviewPane {...{ kind, sections, preview, openColumn }} />
        {chosen && (
          <ColumnMenu {...{ chosen, sections, preview }} onClose={() => setChosen(undefined)} />
        )}
      </Box>
    </DraftingContext>
  );
}
