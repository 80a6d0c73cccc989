import PreviewOutlined from '@mui/icons-material/PreviewOutlined';
import { Box, Button, Card, LinearProgress, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { ReportKind } from '../../../contracts/reports.ts';
import { EmptyState, LoadingState, Problem, Warnings } from '../../components/States.tsx';
import { Switcher } from '../../components/Switcher.tsx';
import { PreviewInputs } from '../sql/PreviewInputs.tsx';
import type { PreviewView } from '../sql/useDrawing.ts';
import type { OpenColumn } from './ColumnMenu.tsx';
import { MailPicture, PdfPicture } from './pictures.tsx';
import { RecipientInput } from './RecipientInput.tsx';
import { LayoutWarnings, ScreenPreview } from './ScreenPreview.tsx';
import { hasQuery, type LivePreview } from './useLivePreview.ts';
import { type Sections, titleOf } from './useSections.ts';

const PREVIEW_ID = 'report-preview';
const VIEWS: Record<ReportKind, Partial<Record<PreviewView, string>>> = {
  instant_report: { screen: 'Screen', pdf: 'PDF' },
  auto_mail: { screen: 'Screen', mail: 'Mail', pdf: 'PDF' },
};
const CANVAS = {
  flex: 1,
  display: 'flex',
  flexDirection: 'column',
  gap: 2,
  p: { xs: 1, sm: 2 },
  overflowY: 'auto',
  outlineOffset: -2,
  bgcolor: 'background.subtle',
  '& > *': { flexShrink: 0 },
};

interface Props {
  kind: ReportKind;
  sections: Sections;
  preview: LivePreview;
  openColumn: OpenColumn;
}

/** Why the preview could not be drawn, with the way to the section at fault. */
function Failure({ sections, preview }: Props): ReactNode {
  const { form, drawings, view } = preview;
  const failure = drawings.screen.failure ?? drawings[view].failure;
  const message = form.problem ?? failure?.message ?? preview.mailProblem;
  if (!message || !sections.list.some(hasQuery)) return null;
  const section = sections.list.find(({ key }) => !form.problem && key === failure?.sectionKey);
  return (
    <Problem
      remedy={section && 'Go to Section'}
      onRemedy={() => section && sections.reveal(section.key)}
      sx={{ whiteSpace: 'pre-wrap', maxHeight: 160 }}
    >
      {section && <strong>{`${titleOf(section, sections.list.indexOf(section))}: `}</strong>}
      {message}
    </Problem>
  );
}

function Picture({ sections, preview, openColumn }: Props): ReactNode {
  const { view, drawings } = preview;
  const { answer } = drawings[view].drawn ?? {};
  if (!answer && (drawings.screen.isBusy || drawings[view].isBusy)) return <LoadingState />;
  if (!answer && drawings[view].failure) return null;
  if (!answer) {
    const description = 'Run a query, and set its formats and totals from the column headers here.';
    return (
      <EmptyState icon={<PreviewOutlined />} title="No preview yet" description={description} />
    );
  }
  const warningsOfSections = sections.list.map((section, index) => {
    const shown = preview.viewOf(section.key);
    return (
      shown && (
        <LayoutWarnings
          key={section.key}
          section={section}
          view={shown}
          prefix={titleOf(section, index)}
          onChange={(change) => sections.change(section.key, change)}
        />
      )
    );
  });
  return (
    <>
      <Warnings texts={answer.warnings} />
      {answer.sections ? (
        <ScreenPreview {...{ sections, preview, openColumn }} />
      ) : (
        warningsOfSections
      )}
      {answer.mail && <MailPicture mail={answer.mail} />}
      {answer.pdf && <PdfPicture pdf={answer.pdf} />}
    </>
  );
}

/** The report as its readers would get it, for a period that can be chosen. */
export function PreviewPane(props: Props): ReactElement {
  const { kind, sections, preview } = props;
  const { view, drawings } = preview;
  const { screen } = drawings;
  const isBusy = screen.isBusy || drawings[view].isBusy;
  const hasFailed = Boolean(screen.failure ?? drawings[view].failure);
  const isStale = sections.list.some(hasQuery) && (preview.isStale || (hasFailed && !isBusy));
  const isOutOfDate = isStale && drawings[view].drawn !== undefined;
  return (
    <Card
      component="section"
      id={PREVIEW_ID}
      aria-label="Preview"
      tabIndex={-1}
      sx={{ display: 'flex', flexDirection: 'column', scrollMarginTop: 64 }}
    >
      <Stack spacing={1.5} useFlexGap sx={{ px: 2, pt: 1.5, pb: 1.5 }}>
        <Stack direction="row">
          <Typography variant="h2" sx={{ mr: 1 }}>
            Preview
          </Typography>
          <Switcher
            label="Preview as"
            labels={VIEWS[kind] as Record<PreviewView, string>}
            value={view}
            onChange={preview.setView}
          />
          <Typography role="status" variant="body2" sx={{ ml: 'auto', color: 'text.secondary' }}>
            {isOutOfDate && 'Out of date'}
          </Typography>
          <Button
            size="small"
            variant={isStale ? 'contained' : 'outlined'}
            // Taking the focus from a changed query would run it a second time.
            onMouseDown={(event) => event.preventDefault()}
            onClick={preview.start}
          >
            Refresh
          </Button>
        </Stack>
        <PreviewInputs preview={preview} onRun={preview.start} />
        {view !== 'screen' && <RecipientInput preview={preview} />}
        <Failure {...props} />
      </Stack>
      <Box sx={{ height: 3, flex: 'none', borderBottom: 1, borderColor: 'divider' }}>
        {isBusy && <LinearProgress aria-label="Drawing the preview" sx={{ height: 2 }} />}
      </Box>
      <Box key={view} data-scrolls tabIndex={0} aria-busy={isBusy} sx={CANVAS}>
        <Picture {...props} />
      </Box>
    </Card>
  );
}

/** On a narrow screen the preview is below all the inputs. */
export function goToPreview(): void {
  const pane = document.getElementById(PREVIEW_ID);
  pane?.focus({ preventScroll: true });
  pane?.scrollIntoView();
}
