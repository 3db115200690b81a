import { useState } from 'preact/hooks';
import { API } from '../../api/client';
import type { SavedComparison, Section } from '../../api/types';
import { toggled } from '../../lib/collections';
import { withQuery, type Query } from '../../lib/router';
import { Check, Field, Segments, type Option } from '../../ui/controls';
import { Dialog } from '../../ui/forms';
import { Icon } from '../../ui/Icon';

export const FORMATS: Option[] = [
  ['html', 'HTML report'],
  ['xlsx', 'Excel workbook'],
  ['csv', 'CSV'],
  ['md', 'Markdown'],
  ['json', 'JSON'],
];

const ARTICLE: Option = ['zip', 'Article with pictures (ZIP)'];

const UNITS: Option[] = [
  ['binary', 'Binary (MiB/s)'],
  ['decimal', 'Decimal (MB/s)'],
];

const FORMS: Option[] = [
  ['full', 'Full'],
  ['short', 'Short form'],
];

interface Props {
  query: Query;
  sections: Section[];
  saved?: SavedComparison;
}

function ExportChoices({ query, sections, saved, close }: Props & { close: () => void }) {
  const all = sections.map(({ id }) => id);
  const [chosen, setChosen] = useState(saved?.sections.length ? saved.sections : all);
  const [units, setUnits] = useState(String(query.units));
  const [title, setTitle] = useState(String(query.title ?? ''));
  const [form, setForm] = useState<string>(saved?.form ?? 'full');
  const hrefOf = (format: string) =>
    withQuery(`${API}/compare`, {
      ...query,
      units,
      title,
      form,
      sections: all.filter((id) => chosen.includes(id)).join(),
      format,
    });
  return (
    <div class="stack">
      <Field label="Title of the report">
        <input value={title} maxLength={200} onInput={(event) => setTitle(event.currentTarget.value)} />
      </Field>
      <div class="row spread">
        <strong>Sections</strong>
        <button class="link" onClick={() => setChosen(chosen.length > 0 ? [] : all)}>
          {chosen.length > 0 ? 'None' : 'All'}
        </button>
      </div>
      <div class="fields tight">
        {sections.map(({ id, title }) => (
          <Check key={id} checked={chosen.includes(id)} onChange={() => setChosen(toggled(chosen, id))}>
            {title}
          </Check>
        ))}
      </div>
      <div class="row">
        <Segments label="Units of the export" options={UNITS} value={units} onChange={setUnits} />
        <Segments label="Length" options={FORMS} value={form} onChange={setForm} />
      </div>
      <strong>Download as</strong>
      <div class="row">
        {chosen.length === 0 && <span class="muted">Choose at least one section.</span>}
        {chosen.length > 0 &&
          [...FORMATS, ARTICLE].map(([format, title]) => (
            <a key={format} class="button" href={hrefOf(format)} download={`${query.name || 'comparison'}.${format}`}>
              {title}
            </a>
          ))}
      </div>
      {all.includes('acceptance') && (
        <div class="row">
          <a class="button" href={hrefOf('records')} target="_blank">
            Acceptance records, a page a run
          </a>
          <a class="button" href={hrefOf('junit')} download="acceptance.xml">
            JUnit
          </a>
        </div>
      )}
      <div class="row end">
        <button onClick={close}>Close</button>
      </div>
    </div>
  );
}

export function ExportButton(props: Props) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button class="primary" onClick={() => setOpen(true)}>
        <Icon name="download" /> Export…
      </button>
      {isOpen && (
        <Dialog title="Export this comparison" close={close}>
          <ExportChoices {...props} close={close} />
        </Dialog>
      )}
    </>
  );
}
