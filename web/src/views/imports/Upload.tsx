// Takes files in: chosen, previewed, and then imported one by one.
import { useState } from 'preact/hooks';
import { ask, change, messageOf } from '../../api/client';
import { useLoaded, useSettled } from '../../api/resource';
import type { ImportOutcome, ImportPreview } from '../../api/types';
import { capitalise, joinParts } from '../../lib/format';
import { withQuery } from '../../lib/router';
import { Field, Select } from '../../ui/controls';
import { Form } from '../../ui/forms';
import { Panel } from '../../ui/layout';
import { Callout } from '../../ui/states';
import { FileChoices, MainChoices, toQuery, type Choices } from './Choices';
import { parcelsOf, type Parcel } from './parcels';
import { FORMAT_TITLES, RunLinks, Sentences, Sheets } from './parts';
import { Preview } from './Preview';

interface Fate {
  name: string;
  outcome?: ImportOutcome;
  problem?: string;
}

/** What is said of one file's columns is not true of the next. */
const NOTHING_OF_A_FILE = { time_column: '', time_unit: '', speed_column: '', unit: '', jobs: '', create: '' };

async function importParcel({ name, content }: Parcel, choices: Choices): Promise<Fate> {
  try {
    const path = withQuery('/imports', { name, ...toQuery(choices) });
    return { name, outcome: await change<ImportOutcome>('POST', path, await content()) };
  } catch (error) {
    return { name, problem: capitalise(messageOf(error)) };
  }
}

function Outcome({ name, outcome, problem }: Fate) {
  if (!outcome)
    return (
      <Callout tone="bad" title={`${name} was refused`}>
        {problem}
      </Callout>
    );
  const { items, repeated, sheets, notes } = outcome;
  const flags = items.flatMap(({ results }) => results.flatMap((result) => result.flags.map(({ message }) => message)));
  const matchesNothing = sheets.length > 0 && sheets.every((sheet) => sheet.outcome === 'unmatched');
  const verdict = repeated ? 'was already there' : matchesNothing ? 'changed nothing' : 'was imported';
  return (
    <>
      <Callout tone={repeated || matchesNothing ? 'info' : 'good'} title={`${name} ${verdict}`}>
        {items.length > 0 && <RunLinks runs={items.map(({ id }) => id)} />}
      </Callout>
      <Sheets sheets={sheets} />
      <Sentences tone="warning" sentences={flags} />
      <Sentences tone="info" sentences={notes} />
    </>
  );
}

/** The count tells one choice of files from the next, whose names may be the same. */
function usePreview(parcel: Parcel | undefined, choices: Choices, choiceCount: number) {
  const query = useSettled(withQuery('', toQuery(choices)), 400);
  const load = async (signal: AbortSignal) => {
    const path = withQuery('/imports/preview', { name: parcel?.name, ...toQuery(choices) });
    return ask<ImportPreview>('POST', path, await parcel?.content(), { signal });
  };
  const key = parcel ? `${choiceCount} ${parcel.name} ${query}` : null;
  return useLoaded(key, load, { follow: 'nothing', keepPrevious: true });
}

export function Upload() {
  const [{ parcels, count }, setChosen] = useState({ parcels: [] as Parcel[], count: 0 });
  const [shownName, setShownName] = useState('');
  const [choices, setChoices] = useState<Choices>({});
  const [fates, setFates] = useState<Fate[]>([]);
  const shown = parcels.find(({ name }) => name === shownName) ?? parcels[0];
  const { data, error } = usePreview(shown, choices, count);
  const preview = shown && data;
  const choose = (changes: Choices) => {
    setFates([]);
    setChoices((earlier) => ({ ...earlier, ...changes }));
  };
  const takeFiles = (files: FileList | null) => {
    choose(NOTHING_OF_A_FILE);
    setChosen({ parcels: parcelsOf([...(files ?? [])]), count: count + 1 });
  };
  const submit = async () => {
    setFates([]);
    for (const parcel of parcels) {
      const fate = await importParcel(parcel, choices);
      setFates((earlier) => [...earlier, fate]);
    }
  };
  return (
    <Panel
      title="Upload"
      subtitle="fio's output or logs, CrystalDiskMark's or KDiskMark's text, Iometer's results, or a CSV of speeds, outside results or spec sheets."
    >
      <Form verb="Import" submit={submit}>
        <div class="fields wide">
          <Field label="Files">
            <input type="file" multiple required onChange={(event) => takeFiles(event.currentTarget.files)} />
          </Field>
          <MainChoices choices={choices} choose={choose} />
        </div>
        <FileChoices choices={choices} choose={choose} preview={preview} />
        {shown && fates.length === 0 && (
          <section class="stack" aria-label="Preview">
            <div class="row">
              <h3>{joinParts('Preview', preview?.format && FORMAT_TITLES[preview.format])}</h3>
              {parcels.length > 1 && (
                <Select
                  label="File to preview"
                  options={parcels.map(({ name }) => [name, name])}
                  value={shown.name}
                  onChange={setShownName}
                />
              )}
            </div>
            {error && <Callout tone="warning">{capitalise(error.message)}</Callout>}
            {!error && preview && <Preview preview={preview} />}
          </section>
        )}
        {fates.map((fate, index) => (
          <Outcome key={index} {...fate} />
        ))}
      </Form>
    </Panel>
  );
}
