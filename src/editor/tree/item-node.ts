import { posix } from 'node:path';
import { joined } from '../../core/text/format';
import {
  type Board,
  type Defect,
  formatPlace,
  type Item,
  type Location,
  type Standing,
  standingIcons,
  standingOf,
} from '../../core/view/board';
import { wordFor } from '../../core/view/wording';
import { colors, icon, type Node } from './node';

const standingColors: Record<Standing, string> = {
  pending: colors.quiet,
  open: colors.bad,
  regressed: colors.bad,
  closed: colors.good,
  stalled: colors.attention,
  accepted: colors.quiet,
};

export function itemNode({ run, offers }: Board, lane: string, item: Item): Node {
  const offer = offers.find((each) => each.item === item.id);
  const facts = item.finding?.facts ?? [];
  const id = `${run}/${lane}/${item.id}`;
  const standing = standingOf(item);
  const isDefect = ({ path, line, commit }: Location) =>
    item.defects.some((defect) => defect.path === path && defect.line === line && defect.commit === commit);
  const [location] = item.locations;
  const shortDetail = item.detail !== null && item.detail.length <= 10 && item.detail;
  return {
    id,
    run,
    location,
    decision: offer?.id,
    tags: [offer !== undefined && 'offered'],
    // The state is in the label, because a narrow view cuts off the end of a row.
    label: [item.id, wordFor(item)].filter(Boolean).join(' '),
    description: item.finding ? item.text : joined(shortDetail, item.text),
    hover: [
      `${item.id}: ${item.text}`,
      joined(wordFor(item), item.detail),
      ...facts.map(({ label, value }) => `${label}: ${value}`),
      ...item.defects.map((defect) => `${formatPlace(defect)}: ${defect.problem}`),
    ],
    icon: icon(standingIcons[standing], standingColors[standing]),
    children: [
      ...facts.map(({ label, value }, index): Node => ({
        id: `${id}/fact/${index}`,
        run,
        location,
        label,
        description: value,
        hover: [value],
        icon: icon('dash'),
      })),
      ...defectNodes(run, id, item.defects),
      ...item.locations
        .filter((place) => !item.finding && !isDefect(place))
        .map((place, index) => changeNode(run, `${id}/change/${index}`, place)),
    ],
  };
}

export function defectNodes(run: string, parent: string, defects: readonly Defect[]): Node[] {
  return defects.map(({ problem, path, line, commit, build }, index) => ({
    id: `${parent}/defect/${index}`,
    run,
    location: { path, line, commit, build },
    label: problem,
    description: formatPlace({ path, line }),
    hover: [problem, formatPlace({ path, line })],
    icon: icon('comment'),
  }));
}

function changeNode(run: string, id: string, location: Location): Node {
  return {
    id,
    run,
    location,
    label: formatPlace({ ...location, path: posix.basename(location.path) }),
    description: 'changed',
    hover: [`Changed at ${formatPlace(location)}`],
    icon: icon('diff'),
  };
}
