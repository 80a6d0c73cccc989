import HelpOutlined from '@mui/icons-material/HelpOutlineOutlined';
import { Alert, AlertTitle, Button, Stack } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { type Question, question } from '../../contracts/upload-rules.ts';
import { ApiError } from '../api/api-error.ts';
import { Choice, type ChoiceProps } from '../components/Choice.tsx';

export type Answers = Partial<Record<Question['field'] | 'shortRows', string>>;

/** The doubt behind a refusal, if that is what it was. */
export function questionIn(error: unknown): Question | undefined {
  return error instanceof ApiError ? question.safeParse(error.details.question).data : undefined;
}

/** The likeliest encodings come first, and the rest are folded away. */
const LIKELY_ENCODINGS = 6;

interface QuestionPanelProps {
  question: Question;
  onAnswer: (value: string) => void;
  children?: ReactNode;
}

/** A doubt about a file. No answer is preselected: a default would be a guess. */
export function QuestionPanel({ question, onAnswer, children }: QuestionPanelProps): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const folded = question.field === 'encoding' && !showsAll;
  const choices = folded ? question.choices.slice(0, LIKELY_ENCODINGS) : question.choices;
  return (
    <Alert severity="warning" icon={<HelpOutlined fontSize="inherit" />}>
      <AlertTitle>{question.text}</AlertTitle>
      Nothing has been stored. Your answer applies to the whole file.
      {children}
      <Stack direction="row" sx={{ mt: 1.5, mb: 0.5, alignItems: 'stretch' }}>
        {choices.map(({ value, label }) => (
          <Button
            key={value}
            variant="outlined"
            sx={{ whiteSpace: 'normal', textAlign: 'left' }}
            onClick={() => onAnswer(value)}
          >
            {label}
          </Button>
        ))}
        {folded && (
          <Button onClick={() => setShowsAll(true)}>
            Show all {question.choices.length} encodings
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

type SheetProps = Omit<ChoiceProps<string>, 'labels' | 'blank'> & { sheets: string[] };

/** Shows nothing unless there are several sheets. */
export function SheetChoice({ sheets, ...props }: SheetProps): ReactNode {
  const labels = Object.fromEntries(sheets.map((sheet) => [sheet, sheet]));
  return sheets.length > 1 && <Choice label="Sheet" blank="Detect" labels={labels} {...props} />;
}
