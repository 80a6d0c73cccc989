import HelpOutlined from '@mui/icons-material/HelpOutlineOutlined';
import { Alert, AlertTitle, Button, Stack, TextField } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { type Question, question } from '../../contracts/upload-rules.ts';
import { ApiError } from '../api/api-error.ts';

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
      <Stack direction="row" sx={{ mt: 1.5, mb: 0.5, gap: 1, flexWrap: 'wrap' }}>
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

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value | undefined;
  labels: Record<Value, string>;
  /** Words the empty choice. */
  blank: string;
  disabled?: boolean;
  onChange: (value: Value | undefined) => void;
}

/** An optional choice that is not a field of a form. */
export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactElement {
  const { label, value, labels, blank, disabled, onChange } = props;
  // The answer to a question may be one that is not normally offered.
  const offered = value && !Object.hasOwn(labels, value) ? { ...labels, [value]: value } : labels;
  return (
    <TextField
      select
      fullWidth
      disabled={disabled}
      label={label}
      value={value ?? ''}
      onChange={(event) => onChange((event.target.value || undefined) as Value | undefined)}
      slotProps={{ select: { native: true } }}
    >
      {[['', blank], ...Object.entries<string>(offered)].map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </TextField>
  );
}

interface SheetProps {
  sheets: string[];
  value: string | undefined;
  disabled?: boolean;
  onChange: (sheet: string | undefined) => void;
}

export function SheetChoice({ sheets, ...props }: SheetProps): ReactElement {
  const labels = Object.fromEntries(sheets.map((sheet) => [sheet, sheet]));
  return <Choice label="Sheet" blank="Detect" labels={labels} {...props} />;
}
