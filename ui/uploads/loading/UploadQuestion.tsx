import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import { type ReactElement, useState } from 'react';
import { useDataProvider } from 'react-admin';
import type { Question } from '../../../contracts/upload-rules.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { useCommand } from '../../api/useCommand.ts';
import type { Answers } from '../question.ts';
import { QuestionPanel } from '../QuestionPanel.tsx';

const SAVABLE_FIELDS: Question['field'][] = ['dateOrder', 'decimalMark', 'encoding'];

interface Props {
  upload: Upload;
  question: Question;
  onAnswer: (answers: Answers) => void;
}

export function UploadQuestion({ upload, question, onAnswer }: Props): ReactElement {
  const dataProvider = useDataProvider();
  const [keep, setKeep] = useState(false);
  const save = useCommand(
    async (answers: Answers) => {
      const data = { ...answers, version: upload.version };
      await dataProvider.update('master-upload', { id: upload.id, data, previousData: upload });
      onAnswer(answers);
    },
    { success: 'Answer saved on the configuration.' },
  );

  function answer(value: string): void {
    if (save.isPending) return;
    const proceed = keep ? save.run : onAnswer;
    proceed({ [question.field]: value });
  }

  return (
    <QuestionPanel question={question} onAnswer={answer}>
      {upload.can.write && SAVABLE_FIELDS.includes(question.field) && (
        <FormControlLabel
          label="Save the answer on this configuration, for every later file"
          control={<Checkbox checked={keep} onChange={(_, checked) => setKeep(checked)} />}
          sx={{ display: 'flex', ml: -0.5, mt: 0.5, mb: -0.5, '& .MuiCheckbox-root': { p: 0.5 } }}
        />
      )}
    </QuestionPanel>
  );
}
