import { useEffect, useMemo, useRef, useState } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import { autoMailFields } from '../../../contracts/auto-mail.ts';
import { locale as localeSchema } from '../../../contracts/layout.ts';
import type { ReportKind } from '../../../contracts/reports.ts';
import { isFromData } from '../../../contracts/splits.ts';
import type { SectionView } from '../../../contracts/views.ts';
import { useTypedPeriod } from '../auto-mail/useCurrentPeriod.ts';
import { unusedColumns } from '../form/draft.ts';
import { type Drawing, pictureOf, type PreviewView, useDrawing } from '../sql/useDrawing.ts';
import { type KeyedSection, type Previewing, usePreview } from '../sql/usePreview.ts';
import { columnsOf, mailProblem } from './known-problem.ts';
import type { EditorValues } from './useSections.ts';

export interface LivePreview extends Previewing {
  view: PreviewView;
  setView: (view: PreviewView) => void;
  drawings: Record<PreviewView, Drawing>;
  /** A section's latest view on the screen, which also tells the editor its columns. */
  viewOf: (key: number) => SectionView | undefined;
  /** Why the mail could not be sent, which is told whatever the preview shows. */
  mailProblem: string | undefined;
  /** The report's, or the server's while that is half typed. */
  locale: string;
  /** Of the first section, once the screen has shown them. */
  columns: string[] | undefined;
  /** Any address or key can then be typed as the `recipient`. */
  isFromData: boolean;
  /** Those whose own mail and PDF can be shown, if the report is split among listed recipients. */
  recipients: string[];
  recipient: string | undefined;
  setRecipient: (address: string | undefined) => void;
}

export function hasQuery({ query }: KeyedSection): boolean {
  return query.trim() !== '';
}

/** Runs the queries when the editor opens, and draws the report again after each change to it. */
export function useLivePreview(
  kind: ReportKind,
  reportId: string | undefined,
  usualLocale: string,
): LivePreview {
  const { getValues } = useFormContext<EditorValues>();
  const values = useWatch<EditorValues>() as EditorValues;
  const preview = usePreview(kind, reportId, () => getValues('sections').filter(hasQuery));
  const { run, start } = preview;
  const { setValue } = preview.methods;
  // A preview of other dates than Run Now's would mislead about the schedule.
  const { period, isLoading } = useTypedPeriod(reportId, kind === 'auto_mail');
  const { startDate, endDate } = period ?? {};
  useEffect(() => {
    if (startDate) setValue('startDate', startDate);
    if (endDate) setValue('endDate', endDate);
  }, [startDate, endDate, setValue]);
  const hasStarted = useRef(false);
  useEffect(() => {
    if (isLoading || hasStarted.current) return;
    hasStarted.current = true;
    start();
  }, [isLoading, start]);

  const [view, setView] = useState<PreviewView>('screen');
  const [chosen, setRecipient] = useState<string>();
  const { sections, name, description, fileName, burstColumn, mailTo } = values;
  const locale = localeSchema.safeParse(values.locale?.trim()).data ?? usualLocale;
  const recipients = (burstColumn && autoMailFields.shape.mailTo.safeParse(mailTo).data) || [];
  const fromData = isFromData(values);
  const listed = recipients.find((address) => address === chosen) ?? recipients[0];
  const recipient = fromData ? chosen : listed;

  const onScreen = pictureOf(run, 'screen', sections, { locale });
  const screen = useDrawing(onScreen);

  // The others wait until the server has the rows, or each would run the queries too.
  const runWithRows = screen.drawn?.picture.rows === onScreen?.rows ? run : null;
  const { mailSubject, mailBody, mailFormat, attachments } = values;
  const { burstRecipients, burstKeyColumn, burstCcColumn } = {
    ...values,
    ...unusedColumns(values),
  };
  const split = { burstColumn, burstRecipients, burstKeyColumn, burstCcColumn };
  const forPdf = { locale, name, description, fileName, mailTo, ...split };
  const forMail = { ...forPdf, mailSubject, mailBody, mailFormat, attachments };
  const runFor = (shown: PreviewView): typeof run => (view === shown ? runWithRows : null);
  const mail = useDrawing(pictureOf(runFor('mail'), 'mail', sections, forMail, recipient));
  const pdf = useDrawing(pictureOf(runFor('pdf'), 'pdf', sections, forPdf, recipient));

  function viewOf(key: number): SectionView | undefined {
    const { picture, answer } = screen.drawn ?? {};
    return answer?.sections?.[picture?.sections.findIndex((each) => each.key === key) ?? -1];
  }

  const [first] = sections;
  const firstView = first && viewOf(first.key);
  // A new list would redraw all the settings at each key.
  const names = first && firstView && columnsOf(first, firstView).join('\n');
  const columns = useMemo(() => names?.split('\n'), [names]);

  const drawings = { screen, mail, pdf };
  return {
    ...preview,
    view,
    setView,
    drawings,
    viewOf,
    mailProblem: mailProblem(values, firstView),
    locale,
    columns,
    isFromData: fromData,
    recipients,
    recipient,
    setRecipient,
  };
}
