import { type ReactElement, useState } from 'react';
import type { Choice } from '../../../contracts/choices.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { AUTOMATIC } from '../../api/automatic-sort.ts';
import { Picker } from '../../components/Picker.tsx';
import { TwoLines } from '../../components/Rows.tsx';
import { useMatches } from '../../components/useMatches.ts';
import { useFolderTree } from '../../folders/useFolders.ts';
import { RESOURCES } from '../kinds.ts';

const BEST_FIRST = { sort: { field: AUTOMATIC, order: 'DESC' } } as const;

interface Props {
  value: InstantReport | null;
  error?: string;
  onChange: (target: InstantReport) => void;
}

function optionOf(report: InstantReport): Choice & { report: InstantReport } {
  return { value: report.id, label: report.name, report };
}

/** Searches the instant reports that this person may run. */
export function LinkTargetInput({ value, error, onChange }: Props): ReactElement {
  const [text, setText] = useState('');
  const matches = useMatches<InstantReport>(RESOURCES.instant_report, text, BEST_FIRST);
  const { byId } = useFolderTree();
  const hint = matches.total > matches.records.length && 'Type to find those that are not listed.';
  return (
    <Picker
      autoFocus
      label="Report"
      placeholder="Type to search"
      options={matches.records.filter(({ can }) => can.execute).map(optionOf)}
      search={{ matches: [matches], onText: setText }}
      chosen={value ? [optionOf(value)] : []}
      onChange={([chosen]) => chosen && onChange(chosen.report)}
      closeText="Hide the matches"
      renderOption={({ report: { name, folderId } }) => (
        <TwoLines main={name} note={byId.get(folderId ?? '')?.path} />
      )}
      error={error}
      helperText={hint}
    />
  );
}
