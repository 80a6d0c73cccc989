import PlayArrowOutlined from '@mui/icons-material/PlayArrowOutlined';
import { Alert, Box, Button, FormControlLabel, Switch, TextField } from '@mui/material';
import type { FocusEvent, ReactElement, ReactNode } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import { MAX_SECTIONS } from '../../../contracts/limits.ts';
import { newParameter } from '../form/parameter-drafts.ts';
import { SqlInput, type Tables } from '../sql/SqlInput.tsx';
import { hasRun, type KeyedSection } from '../sql/usePreview.ts';
import type { OpenColumn } from './ColumnMenu.tsx';
import { Fold } from './Fold.tsx';
import type { SectionChange } from './layout-edits.ts';
import { LayoutInputs, SHOW_LABELS } from './LayoutInputs.tsx';
import { hasQuery, type LivePreview } from './useLivePreview.ts';
import { type EditorValues, type Sections, titleOf } from './useSections.ts';

interface Props {
  section: KeyedSection;
  index: number;
  sections: Sections;
  preview: LivePreview;
  tables: Tables;
  openColumn: OpenColumn;
  menu: ReactNode;
}

export function SectionCard(props: Props): ReactElement {
  const { section, index, sections, preview, tables, openColumn, menu } = props;
  const { key } = section;
  const { getValues, setValue } = useFormContext<EditorValues>();
  const isSplit = Boolean(useWatch<EditorValues, 'burstColumn'>({ name: 'burstColumn' }));
  const onChange = (change: SectionChange): void => sections.change(key, change);

  const { failure: latest } = preview.drawings.screen;
  const failure = latest?.sectionKey === key ? latest : undefined;
  const fault = sections.fault?.key === key ? sections.fault : undefined;
  const errorIn = (field: string): string | undefined =>
    fault?.field === field ? fault.message : undefined;
  const layoutError = errorIn('title') || errorIn('query') ? undefined : fault?.message;
  const isWrong = Boolean(failure ?? fault);

  /** Another window, or the buttons and warnings beside the query, do not count as leaving it. */
  function runOnLeaving({ currentTarget, relatedTarget }: FocusEvent): void {
    const hasLeft = document.hasFocus() && !currentTarget.contains(relatedTarget);
    if (hasLeft && hasQuery(section) && !hasRun(preview.run, section)) preview.start();
  }
  const declare = (name: string): void =>
    setValue('parameters', [...getValues('parameters'), newParameter(name)]);

  return (
    <Fold
      ref={sections.opened === key ? sections.openedCard : undefined}
      title={titleOf(section, index)}
      summary={isWrong ? 'Has an error' : SHOW_LABELS[section.show]}
      isWrong={isWrong}
      isOpen={sections.opened === key}
      onToggle={(isOpen) => sections.open(isOpen ? key : null)}
      action={menu}
    >
      <TextField
        label="Title"
        // Only a section that was just added has such a key.
        autoFocus={key >= MAX_SECTIONS}
        autoComplete="off"
        value={section.title}
        onChange={({ target }) => onChange({ title: target.value })}
        error={errorIn('title') !== undefined}
        helperText={errorIn('title')}
      />
      <Box tabIndex={-1} onBlur={runOnLeaving} sx={{ display: 'grid', gap: 1 }}>
        <SqlInput
          query={{
            value: section.query,
            onChange: (query) => onChange({ query }),
            error: errorIn('query'),
          }}
          tables={tables}
          failure={failure}
          onDeclare={declare}
          actions={
            <Button size="small" startIcon={<PlayArrowOutlined />} onClick={preview.start}>
              Run
            </Button>
          }
        />
        {failure?.query === section.query && (
          <Alert severity="error" role="note" sx={{ whiteSpace: 'pre-wrap' }}>
            {failure.message}
          </Alert>
        )}
      </Box>
      {layoutError && (
        <Alert severity="error" data-fault tabIndex={-1}>
          {layoutError}
        </Alert>
      )}
      <LayoutInputs {...{ section, onChange, openColumn }} view={preview.viewOf(key)} />
      {isSplit && (index > 0 || section.shared) && (
        <FormControlLabel
          label="Shared: every recipient gets all its rows"
          control={
            <Switch
              size="small"
              checked={section.shared}
              onChange={(_, shared) => onChange({ shared })}
            />
          }
          sx={{ ml: -0.5, gap: 0.75 }}
        />
      )}
    </Fold>
  );
}
