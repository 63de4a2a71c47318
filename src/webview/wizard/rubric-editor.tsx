import { useState } from 'preact/hooks';
import type { DraftSlice } from '../../core/view/wizard';
import { Icon, IconButton } from '../controls';
import { focusSoon } from './focus';
import * as edits from './rubric-edits';

interface Props {
  slices: DraftSlice[];
  change: (slices: DraftSlice[]) => void;
}

export function RubricEditor({ slices, newId, change: report }: Props & { newId: string }) {
  const [removed, setRemoved] = useState<{ id: string; before: DraftSlice[] }>();
  const change = (changed: DraftSlice[]) => {
    setRemoved(undefined);
    report(changed);
  };
  const remove = (id: string) => {
    report(edits.removeItem(slices, id));
    setRemoved({ id, before: slices });
    focusSoon('undo-removal');
  };
  const addSlice = () => {
    change([...slices, { parent: null, title: '', items: [{ id: newId, text: '' }] }]);
    focusSoon(`slice-${slices.length}`);
  };
  return (
    <div class="editor">
      {slices.map((slice, index) => (
        <SliceEditor
          key={index}
          slices={slices}
          change={change}
          remove={remove}
          newId={newId}
          slice={slice}
          index={index}
        />
      ))}
      <div class="editor-footer">
        <button id="add-slice" type="button" class="link add" onClick={addSlice}>
          <Icon name="add" /> Add a slice
        </button>
        {removed ? (
          <button id="undo-removal" type="button" class="link" onClick={() => change(removed.before)}>
            Undo removing {removed.id}
          </button>
        ) : (
          slices.length > 0 && <small>Alt+↑ and Alt+↓ move an item, also into another slice.</small>
        )}
      </div>
    </div>
  );
}

interface SliceProps extends Props {
  slice: DraftSlice;
  index: number;
  newId: string;
  remove: (id: string) => void;
}

function SliceEditor({ slices, change, remove, newId, slice, index }: SliceProps) {
  const name = `slice ${index + 1}`;
  const move = (by: -1 | 1, button: string) => {
    change(edits.moveSlice(slices, index, by));
    focusSoon(`slice-${index + by}-${button}`);
  };
  const addItem = (position: number) => {
    change(edits.insertItem(slices, index, position, { id: newId, text: '' }));
    focusSoon(`item-${newId}`);
  };
  return (
    <div class="card" role="group" aria-label={name}>
      <div class="row">
        {slice.parent !== null && <span class="parent quiet">{slice.parent} /</span>}
        <input
          id={`slice-${index}`}
          type="text"
          class="title"
          aria-label={`Name of ${name}`}
          placeholder="Name this slice"
          value={slice.title}
          onInput={({ currentTarget }) =>
            change(edits.updateSlice(slices, index, { title: currentTarget.value }))
          }
        />
        <IconButton
          id={`slice-${index}-up`}
          icon="arrow-up"
          label={`Move ${name} up`}
          disabled={index === 0}
          onClick={() => move(-1, 'up')}
        />
        <IconButton
          id={`slice-${index}-down`}
          icon="arrow-down"
          label={`Move ${name} down`}
          disabled={index === slices.length - 1}
          onClick={() => move(1, 'down')}
        />
        <IconButton
          icon="fold"
          label={`Join ${name} with its neighbour`}
          disabled={slices.length === 1}
          onClick={() => change(edits.dissolveSlice(slices, index))}
        />
      </div>
      {slice.items.map((item, position) => (
        <ItemEditor
          key={item.id}
          slices={slices}
          change={change}
          item={item}
          isFirst={index === 0 && position === 0}
          isLast={index === slices.length - 1 && position === slice.items.length - 1}
          remove={() => remove(item.id)}
          addBelow={() => addItem(position + 1)}
        />
      ))}
      <button
        type="button"
        class="link add"
        aria-label={`Add an item to ${name}`}
        onClick={() => addItem(slice.items.length)}
      >
        <Icon name="add" /> Add an item
      </button>
    </div>
  );
}

interface ItemProps extends Props {
  item: DraftSlice['items'][number];
  isFirst: boolean;
  isLast: boolean;
  remove: () => void;
  addBelow: () => void;
}

function ItemEditor({ slices, change, item: { id, text }, isFirst, isLast, remove, addBelow }: ItemProps) {
  const move = (by: -1 | 1, focus: string) => {
    change(edits.moveItem(slices, id, by));
    focusSoon(focus);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const by = event.altKey ? ({ ArrowUp: -1, ArrowDown: 1 } as const)[event.key] : undefined;
    const plainEnter = event.key === 'Enter' && !event.ctrlKey && !event.metaKey && !event.isComposing;
    if (by) move(by, `item-${id}`);
    else if (plainEnter) addBelow();
    if (by || plainEnter) event.preventDefault();
  };
  return (
    <div class="row">
      <label class="item-id" for={`item-${id}`}>
        {id}
      </label>
      <textarea
        id={`item-${id}`}
        rows={1}
        placeholder="Something that a stranger could check"
        value={text}
        onKeyDown={onKeyDown}
        onInput={({ currentTarget }) => change(edits.setItemText(slices, id, currentTarget.value))}
      />
      <IconButton
        id={`${id}-up`}
        icon="arrow-up"
        label={`Move ${id} up`}
        disabled={isFirst}
        onClick={() => move(-1, `${id}-up`)}
      />
      <IconButton
        id={`${id}-down`}
        icon="arrow-down"
        label={`Move ${id} down`}
        disabled={isLast}
        onClick={() => move(1, `${id}-down`)}
      />
      <IconButton icon="trash" label={`Remove ${id}`} onClick={remove} />
    </div>
  );
}
