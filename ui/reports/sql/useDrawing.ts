// The server keeps a run's rows for a few minutes, so drawing them in another way costs no query.
import { skipToken, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { DocumentPreview } from '../../../contracts/previews.ts';
import { ApiError } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import { failureOf, type PreviewFailure } from './preview-failure.ts';
import type { KeyedSection, Run } from './usePreview.ts';
import { useSettled } from './useSettled.ts';

const TYPING_PAUSE_MS = 200;

export type PreviewView = Run['body']['view'];

/** One way of drawing a run's rows. */
export interface Picture {
  run: Run;
  sections: KeyedSection[];
  /** Is equal for pictures of the same rows. */
  rows: string;
  body: object;
}

/** Today's layout over the queries as they were run. A section that has not run is left out. */
export function pictureOf(
  run: Run | null,
  view: PreviewView,
  current: KeyedSection[],
  fields: object,
  recipient?: string,
): Picture | null {
  const sections = current.flatMap((section) => {
    const query = run?.queries.get(section.key);
    return query === undefined ? [] : [{ ...section, query }];
  });
  if (!run || sections.length === 0) return null;
  const rows = JSON.stringify([run.body.runKey, sections.map(({ query }) => query)]);
  const report = { ...fields, ...run.body.report, sections };
  return { run, sections, rows, body: { ...run.body, view, recipient, report } };
}

export interface Drawing {
  /** The latest picture that succeeded. It stays while the next is on its way, or if that fails. */
  drawn?: { picture: Picture; answer: DocumentPreview };
  /** The latest picture that the server answered, and why it failed if it did. */
  answered?: Picture;
  failure?: PreviewFailure;
  isBusy: boolean;
}

/** Has the server draw the wanted picture, and again whenever that changes. */
export function useDrawing(wanted: Picture | null): Drawing {
  const { previewDocument } = useActions();
  function draw({ run, body }: Picture, signal: AbortSignal): Promise<DocumentPreview> {
    if (run.body.report.dataSourceId !== '') return previewDocument(body, signal);
    return Promise.reject(new ApiError(400, { message: 'Choose a data source first.' }));
  }
  const [sent, setSent] = useState(wanted);
  const [last, setLast] = useState<Omit<Drawing, 'isBusy'>>({});
  const { data, error, isFetching } = useQuery<DocumentPreview, ApiError>({
    queryKey: ['document-preview', sent?.body],
    queryFn: sent ? ({ signal }) => draw(sent, signal) : skipToken,
    // Reloading the screen must not run the SQL again.
    staleTime: 'static',
    gcTime: 0,
  });

  if (sent && last.answered !== sent) {
    if (data) setLast({ answered: sent, drawn: { picture: sent, answer: data } });
    if (error) setLast({ ...last, answered: sent, failure: failureOf(error, sent.sections) });
  }

  const text = JSON.stringify(wanted?.body ?? null);
  const isTyping = useSettled(text, TYPING_PAUSE_MS) !== text;
  const isNew = text !== JSON.stringify(sent?.body ?? null);
  // The server has no rows of a query that is still running or has failed, and would run it again.
  const hasFailed = error !== null && (error.code === 'query_failed' || error.status >= 500);
  const mustWait = sent?.rows === wanted?.rows && (isTyping || isFetching || hasFailed);
  if (isNew && !mustWait) setSent(wanted);

  return { ...last, isBusy: isFetching || (isNew && !hasFailed) };
}
