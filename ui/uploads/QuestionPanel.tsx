import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import HelpOutlined from '@mui/icons-material/HelpOutlineOutlined';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Question } from '../../contracts/upload-rules.ts';

/** The likeliest encodings come first, and the rest are folded away. */
const LIKELY_ENCODINGS = 6;

interface Props {
  question: Question;
  onAnswer: (value: string) => void;
  children?: ReactNode;
}

/** A doubt about a file. No answer is preselected: a default would be a guess. */
export function QuestionPanel({ question, onAnswer, children }: Props): ReactElement {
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
