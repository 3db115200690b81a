import { change } from '../../api/client';
import type { Drive } from '../../api/types';
import { ConfirmButton } from '../../ui/confirm';
import { ForOperators } from '../../ui/controls';

/** For a drive that may be another, which has work on its own bench. */
export function MoveButton({ drive }: { drive: Drive }) {
  const move = () => change('POST', `/drives/${drive.may_be}/move`, { bench: drive.bench });
  return (
    <ForOperators>
      <ConfirmButton label="It was moved…" title="Is it the same drive?" verb="Move its runs here" danger act={move}>
        <p>
          The queued runs of drive {drive.may_be} will start on {drive.path} of {drive.bench}, and erase it. A run that
          has begun fails, unless it tests integrity or endurance.
        </p>
        <p>If it is another drive with the same serial, do nothing: it can be used as it is.</p>
      </ConfirmButton>
    </ForOperators>
  );
}
