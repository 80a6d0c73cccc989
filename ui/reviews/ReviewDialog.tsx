import type { ReactElement } from 'react';
import { TextInput } from 'react-admin';
import { WHOLE_SCOPE } from '../../contracts/review-wording.ts';
import { createReview, type ReviewSummary } from '../../contracts/reviews.ts';
import { useActions } from '../api/data-provider.ts';
import { useSave } from '../api/hooks.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import type { EditorProps } from '../components/record-dialogs.tsx';
import { byName, RecordPicker } from '../components/RecordPicker.tsx';
import { REVIEWS } from './reviews.ts';

interface ChoiceProps {
  source: string;
  among: 'reviewers' | 'folders';
  label: string;
  placeholder: string;
  helperText: string;
}

function ChoiceInput({ among, ...input }: ChoiceProps): ReactElement {
  return (
    <RecordPicker
      {...input}
      resource={`${REVIEWS}/${among}`}
      choiceOf={byName}
      clearText={`Remove the chosen ${input.label.toLowerCase()}`}
    />
  );
}

export function ReviewDialog({
  record: review,
  onClose,
}: EditorProps<ReviewSummary>): ReactElement {
  const { openReview } = useActions();
  const edit = useSave(REVIEWS, review);
  return (
    <FormDialog
      title={review ? 'Edit Review' : 'New Review'}
      subtitle={
        review
          ? 'Its items and the decisions made so far stay.'
          : 'It lists the grants and memberships as they are now. Only signing revokes any.'
      }
      schema={createReview}
      defaultValues={{
        name: review?.name ?? '',
        reviewerId: review?.reviewerId ?? '',
        folderId: review?.folderId ?? '',
      }}
      toInput={(values) => ({ ...values, folderId: values.folderId || null })}
      submitLabel={review ? 'Save' : 'Open Review'}
      onClose={onClose}
      onSubmit={review ? edit : openReview}
      success={
        review ? 'Review updated.' : 'Review opened. The reviewer finds it on their dashboard.'
      }
    >
      <TextInput source="name" label="Name" autoFocus />
      <ChoiceInput
        source="reviewerId"
        among="reviewers"
        label="Reviewer"
        placeholder="Type to search"
        helperText="Any active user. They see all the access that the review lists."
      />
      {!review && (
        <ChoiceInput
          source="folderId"
          among="folders"
          label="Folder"
          placeholder={WHOLE_SCOPE}
          helperText="Optional. Lists only the access that reaches this folder, or anything in it."
        />
      )}
    </FormDialog>
  );
}
