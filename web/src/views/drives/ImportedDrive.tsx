// What only an imported drive allows: another model or capacity, merging, and deleting.
import { ask } from '../../api/client';
import { useList } from '../../api/resource';
import type { Drive, DriveChanges } from '../../api/types';
import { formatCapacity, joinParts } from '../../lib/format';
import { navigate } from '../../lib/router';
import { nameOf } from '../../ui/badges';
import { ConfirmButton } from '../../ui/confirm';
import { Field, ForOperators, Options, type Option } from '../../ui/controls';
import { saveEdit, useAsOpened } from '../../ui/edits';
import { DialogButton, textOf } from '../../ui/forms';
import { toast } from '../../ui/Toasts';

const GB = 1e9;

export const driveOption = (drive: Drive): Option => [
  String(drive.id),
  joinParts(`${drive.id}: ${nameOf(drive)}`, drive.target === 'imported' ? 'imported' : drive.serial),
];

const gigabytesOf = (drive: Drive) => (drive.capacity_bytes ? String(drive.capacity_bytes / GB) : '');

function EditButton({ drive }: { drive: Drive }) {
  const [seen, onOpen] = useAsOpened(drive);
  const submit = async (form: FormData) => {
    const model = textOf(form, 'model');
    const gigabytes = textOf(form, 'capacity_bytes');
    const body: DriveChanges = {
      ...(model !== seen.model && { model }),
      ...(gigabytes !== gigabytesOf(seen) && { capacity_bytes: Math.round(Number(gigabytes) * GB) }),
    };
    const fieldsOf = (now: Drive) => ({ Model: now.model, Capacity: formatCapacity(now.capacity_bytes) });
    await saveEdit({ path: `/drives/${drive.id}`, body, seen, fieldsOf });
  };
  return (
    <DialogButton label="Rename or resize…" title="Model and capacity" verb="Save" onOpen={onOpen} submit={submit}>
      <Field label="Model" hint="Later imports of this model come to this drive.">
        <input name="model" required defaultValue={seen.model} autocomplete="off" />
      </Field>
      <Field label="Capacity, GB" hint="Its series are analysed anew for it.">
        <input name="capacity_bytes" type="number" min="0" step="any" defaultValue={gigabytesOf(seen)} />
      </Field>
    </DialogButton>
  );
}

function OtherDrives({ id }: { id: number }) {
  const others = (useList<Drive>('/drives').data ?? []).filter((drive) => drive.id !== id);
  return (
    <Field label="Into">
      <select name="into" required>
        <Options options={[['', 'Choose a drive'], ...others.map(driveOption)]} />
      </select>
    </Field>
  );
}

function MergeButton({ drive }: { drive: Drive }) {
  const submit = async (form: FormData) => {
    const body = { into: Number(textOf(form, 'into')) };
    const kept = await ask<Drive>('POST', `/drives/${drive.id}/merge`, body);
    toast(`Merged ${nameOf(drive)} into ${nameOf(kept)}.`);
    navigate(`/drives/${kept.id}`, { replace: true });
  };
  return (
    <DialogButton label="Merge…" title={`Merge ${nameOf(drive)}`} verb="Merge" danger submit={submit}>
      <p>The other drive takes its runs, and what its own spec sheet lacks. This cannot be undone.</p>
      <OtherDrives id={drive.id} />
    </DialogButton>
  );
}

export function ImportedDriveActions({ drive }: { drive: Drive }) {
  if (drive.target !== 'imported') return null;
  const remove = async () => {
    await ask('DELETE', `/drives/${drive.id}?with_runs=true`);
    toast(`Deleted ${nameOf(drive)}.`);
    navigate('/drives', { replace: true });
  };
  return (
    <ForOperators>
      <EditButton drive={drive} />
      <MergeButton drive={drive} />
      <ConfirmButton label="Delete…" title={`Delete ${nameOf(drive)}?`} verb="Delete it" danger act={remove}>
        <p>Its runs, their original files and its spec sheet go with it. This cannot be undone.</p>
      </ConfirmButton>
    </ForOperators>
  );
}
