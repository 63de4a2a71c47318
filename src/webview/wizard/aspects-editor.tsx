import type { Answers, DraftAspect } from '../../core/view/wizard';
import { Icon, IconButton } from '../controls';
import { focusSoon } from './focus';

interface Props {
  answers: Answers;
  editable: boolean;
  change: (aspects: DraftAspect[]) => void;
}

export function AspectsEditor({ answers: { aspects, slices }, editable, change }: Props) {
  const items = slices.flatMap((slice) => slice.items);
  if (!editable) {
    return aspects.length === 0 ? null : (
      <div class="editor">
        {aspects.map((aspect, index) => (
          <div key={index} class="card">
            <strong>{aspect.id}</strong>{' '}
            {aspect.after.length > 0 && <span class="badge">after {aspect.after.join(', ')}</span>}
            <p>{aspect.brief}</p>
            {items
              .filter(({ id }) => aspect.items.includes(id))
              .map(({ id, text }) => (
                <div key={id} class="owned quiet">
                  <span class="item-id">{id}</span> {text}
                </div>
              ))}
          </div>
        ))}
      </div>
    );
  }
  const add = () => {
    change([...aspects, { id: '', brief: '', items: [], after: [] }]);
    focusSoon(`aspect-${aspects.length}`);
  };
  return (
    <div class="editor">
      {aspects.map((aspect, index) => (
        <AspectEditor
          key={index}
          aspects={aspects}
          aspect={aspect}
          index={index}
          items={items}
          change={change}
        />
      ))}
      <button type="button" class="link add" onClick={add}>
        <Icon name="add" /> Add an aspect
      </button>
    </div>
  );
}

interface AspectProps extends Pick<Props, 'change'> {
  aspects: DraftAspect[];
  aspect: DraftAspect;
  index: number;
  items: { id: string; text: string }[];
}

const toggled = (list: string[], entry: string) =>
  list.includes(entry) ? list.filter((other) => other !== entry) : [...list, entry];

function AspectEditor({ aspects, aspect, index, items, change }: AspectProps) {
  const name = `aspect ${index + 1}`;
  const others = aspects.filter((other) => other !== aspect && other.id !== '');
  const update = (
    own: Partial<DraftAspect>,
    ofOthers: (other: DraftAspect) => Partial<DraftAspect> = () => ({}),
  ) => change(aspects.map((each) => ({ ...each, ...(each === aspect ? own : ofOthers(each)) })));
  // A half-typed id may equal another aspect's id. The `after` entries that name that aspect must not be renamed.
  const isOwn = (id: string) => id === aspect.id && !others.some((other) => other.id === id);
  const rename = (id: string) =>
    update({ id }, ({ after }) => ({ after: after.map((each) => (isOwn(each) ? id : each)) }));
  // An item belongs to one aspect, so ticking it here removes it from any other.
  const toggleItem = (id: string) =>
    update({ items: toggled(aspect.items, id) }, (other) => ({
      items: other.items.filter((each) => each !== id),
    }));
  const remove = () =>
    change(
      aspects
        .toSpliced(index, 1)
        .map((other) => ({ ...other, after: other.after.filter((id) => !isOwn(id)) })),
    );

  return (
    <div class="card" role="group" aria-label={name}>
      <div class="row">
        <input
          id={`aspect-${index}`}
          type="text"
          class="title"
          aria-label={`Id of ${name}`}
          placeholder="lower-case-id"
          value={aspect.id}
          onInput={({ currentTarget }) => rename(currentTarget.value)}
        />
        <IconButton icon="trash" label={`Remove ${name}`} onClick={remove} />
      </div>
      <div class="row">
        <textarea
          id={`aspect-${index}-brief`}
          rows={1}
          aria-label={`Brief of ${name}`}
          placeholder="What its builder changes"
          value={aspect.brief}
          onInput={({ currentTarget }) => update({ brief: currentTarget.value })}
        />
      </div>
      <Ticks label="Items" entries={items} ticked={aspect.items} toggle={toggleItem} />
      {others.length > 0 && (
        <Ticks
          label="After"
          entries={others.map(({ id, brief }) => ({ id, text: brief }))}
          ticked={aspect.after}
          toggle={(id) => update({ after: toggled(aspect.after, id) })}
        />
      )}
    </div>
  );
}

function Ticks(props: {
  label: string;
  entries: AspectProps['items'];
  ticked: string[];
  toggle: (id: string) => void;
}) {
  return (
    <div class="ticks" role="group" aria-label={props.label}>
      <span class="quiet">{props.label}</span>
      {props.entries.map(({ id, text }, index) => (
        <label key={index} title={text}>
          <input type="checkbox" checked={props.ticked.includes(id)} onChange={() => props.toggle(id)} /> {id}
        </label>
      ))}
    </div>
  );
}
