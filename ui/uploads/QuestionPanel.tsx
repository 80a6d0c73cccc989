import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import HelpOutlined from '@mui/icons-material/HelpOutlineOutlined';
import type { ReactElement, ReactNode } from 'react';
import type { Question } from '../../contracts/upload-rules.ts';

interface Props {
  question: Question;
  onAnswer: (value: string) => void;
  children?: ReactNode;
}

/** A doubt about a file. No answer is preselected: a default would be a guess. */
export function QuestionPanel({ question, onAnswer, children }: Props): ReactElement {
  return (
    <Alert severity="warning" icon={<HelpOutlined fontSize="inherit" />}>
      <AlertTitle>{question.text}</AlertTitle>
      Nothing has been stored. Your answer applies to the whole file.
      {children}
      <Stack direction="row" sx={{ mt: 1.5, mb: 0.5, gap: 1, flexWrap: 'wrap' }}>
        {question.choices.map(({ value, label }) => (
          <Button
            key={value}
            variant="outlined"
            sx={{ whiteSpace: 'normal', textAlign: 'left' }}
            onClick={() => onAnswer(value)}
          >
            {label}
          </Button>
        ))}
      </Stack>
    </Alert>
  );
}
