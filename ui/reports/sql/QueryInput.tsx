import Add from '@mui/icons-material/Add';
import PlayArrowOutlined from '@mui/icons-material/PlayArrowOutlined';
import { Box, Button } from '@mui/material';
import { type ReactElement, type SyntheticEvent, useEffect, useState } from 'react';
import { useWatch } from 'react-hook-form';
import { plainSection } from '../../../contracts/layout.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import type { ReportDefinition, ReportKind } from '../../../contracts/reports.ts';
import { useField } from '../../components/Inputs.tsx';
import { newParameter } from '../form/parameter-drafts.ts';
import { ParametersInput } from '../form/ParametersInput.tsx';
import { PreviewPanel } from './PreviewPanel.tsx';
import { isRunShortcut, SqlInput, useTables } from './SqlInput.tsx';
import { DraftingContext } from './useDraftChoices.ts';
import { pictureOf, useDrawing } from './useDrawing.ts';
import { usePreview } from './usePreview.ts';

interface Props {
  kind: ReportKind;
  reportId?: string;
  /** Is told the query's columns, once it has been previewed as it stands. */
  onColumns?: (names: string[] | undefined) => void;
}

/** The dialog's one query, with the report's parameters and a preview. */
export function QueryInput({ kind, reportId, onColumns }: Props): ReactElement {
  const query = useField('query');
  const parameters = useField<Parameter[]>('parameters');
  const [chart, locale] = useWatch<ReportDefinition, ['chart', 'locale']>({
    name: ['chart', 'locale'],
  });
  const tables = useTables(kind, reportId);
  const [isOpen, setOpen] = useState(false);

  const sections = [{ ...plainSection(query.value, chart), key: 0 }];
  const preview = usePreview(kind, reportId, () => sections);
  const drawing = useDrawing(pictureOf(preview.run, 'screen', sections, { locale }));
  // Unlike the editor, the dialog shows nothing of an earlier run.
  const isOfRun = drawing.answered !== undefined && drawing.answered.run === preview.run;
  const { drawn, failure } = isOfRun ? drawing : {};

  const last = drawing.drawn;
  const shown =
    last?.picture.sections[0]?.query === query.value ? last.answer.sections?.[0] : undefined;
  useEffect(() => onColumns?.(shown?.columns.map(({ name }) => name)), [shown, onColumns]);

  function run(event: SyntheticEvent): void {
    event.preventDefault();
    event.stopPropagation();
    setOpen(true);
    preview.stop();
    preview.start();
  }
  function close(): void {
    preview.stop();
    setOpen(false);
  }
  const declare = (name: string): void =>
    parameters.onChange([...parameters.value, newParameter(name)]);

  const actions = (
    <>
      <Button size="small" startIcon={<Add />} onClick={() => declare('')}>
        Add Parameter
      </Button>
      <Button size="small" startIcon={<PlayArrowOutlined />} onClick={run}>
        Preview
      </Button>
    </>
  );
  return (
    <DraftingContext value={preview.drafting}>
      <Box
        sx={{ display: 'grid', gap: 2 }}
        onKeyDownCapture={(event) => isRunShortcut(event) && run(event)}
      >
        <SqlInput {...{ query, tables, failure, actions }} onDeclare={declare} />
      </Box>
      <ParametersInput field={parameters} queries={[query.value]} />
      {isOpen && (
        <PreviewPanel
          preview={preview}
          view={failure ? undefined : drawn?.answer.sections?.[0]}
          warnings={drawn?.answer.warnings ?? []}
          problem={preview.form.problem ?? failure?.message}
          isLoading={drawing.isBusy && !isOfRun}
          onRun={run}
          onClose={close}
        />
      )}
    </DraftingContext>
  );
}
