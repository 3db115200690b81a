// The drive as a grid of equal parts, each in the colour of what is wrong with it.
import type { DamagedRange, DamageKind, DamageMap as Map, Result } from '../../api/types';
import { capitalise, formatSize } from '../../lib/format';
import { Panel } from '../../ui/layout';
import { Table, type Column } from '../../ui/Table';

const MEANINGS: Record<DamageKind, string> = {
  corrupt: 'not what was written',
  stale: 'the data of an earlier pass',
  misplaced: 'the data of another address',
  unreadable: 'the drive fails to read it',
};
const KINDS = Object.keys(MEANINGS) as DamageKind[];

const exactly = (bytes: number) => bytes.toLocaleString('en-US');

const RANGES: Column<DamagedRange>[] = [
  { title: 'Damage', cell: ({ kind }) => capitalise(kind) },
  { title: 'At', kind: 'number', cell: (range) => formatSize(range.offset_bytes) },
  { title: 'Size', kind: 'number', cell: (range) => formatSize(range.length_bytes) },
  { title: 'First byte', kind: 'optional number', cell: (range) => exactly(range.offset_bytes) },
  {
    title: 'Last byte',
    kind: 'optional number',
    cell: (range) => exactly(range.offset_bytes + range.length_bytes - 1),
  },
];

function Cell({ map, index }: { map: Map; index: number }) {
  const from = index * map.cell_bytes;
  const to = Math.min(from + map.cell_bytes, map.length_bytes);
  const found = KINDS.map((kind) => ({ kind, bytes: map.cells[kind]?.[index] ?? 0 }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.bytes - a.bytes);
  const findings = found.map(({ kind, bytes }) => `${formatSize(bytes)} ${kind}`).join(', ');
  return (
    <i class={found[0]?.kind ?? 'sound'} title={`${formatSize(from)} to ${formatSize(to)}: ${findings || 'sound'}`} />
  );
}

export function DamageMap({ result: { details, sentence } }: { result: Result }) {
  const { map, damage = [] } = details;
  if (!map) return null;
  const count = Math.ceil(map.length_bytes / map.cell_bytes);
  return (
    <Panel
      title="Map of the drive"
      subtitle={`Read like lines of text. A square is ${formatSize(map.cell_bytes)}, and one wrong page colours it.`}
      flush
    >
      <div class="panel-body">
        <div class="damage-map" role="img" aria-label={sentence ?? 'Map of the drive'}>
          {Array.from({ length: count }, (_, index) => (
            <Cell key={index} map={map} index={index} />
          ))}
        </div>
        <p class="damage-legend small muted">
          <span>
            <i class="sound" /> Sound
          </span>
          {KINDS.filter((kind) => map.cells[kind]).map((kind) => (
            <span key={kind}>
              <i class={kind} /> {capitalise(kind)}: {MEANINGS[kind]}
            </span>
          ))}
        </p>
        {details.damage_is_cut && (
          <p class="small muted">Only the first {exactly(damage.length)} places are listed. The map has all.</p>
        )}
      </div>
      {damage.length > 0 && <Table columns={RANGES} rows={damage} />}
    </Panel>
  );
}
