// Where the states lie. Places are percentages, so that the map can stretch over all the room it has.

const THINNEST_CELL = 0.2; // of the least width or height of a state
const TILES_TO_A_LINE = 5;
const [TILE_GAP, REGION_GAP] = [0.04, 0.16];
const [NAME_PIXELS, WIDEST_NAME, NARROWEST_STATE, LOWEST_STATE] = [10.5, 110, 19, 29];
const ruler = document.createElement("canvas").getContext("2d");
const known = new WeakMap();

export function layoutOf(board) {
  if (!known.has(board)) known.set(board, laidOut(board));
  return known.get(board);
}

function laidOut({ drawing, states }) {
  ruler.font = `500 ${NAME_PIXELS}px system-ui, sans-serif`;
  const names = states.map((state) => ruler.measureText(state.code).width + 4);
  const { width, height, rooms, outlines, region_borders } = drawing ?? tiles(states, Math.max(...names));
  const axis = (size, start, length) => (drawing ? packedAxis(size, rooms.map((room) => [room[start], room[start] + room[length]])) : plainAxis(size));
  const [across, down] = [axis(width, 0, 2), axis(height, 1, 3)];
  const path = (loops) => loops.map((loop) => `M${loop.map(([x, y]) => `${across.at(x)} ${down.at(y)}`).join("L")}Z`).join("");
  const boxes = rooms.map(([x, y, w, h]) => [across.at(x), down.at(y), across.at(x + w) - across.at(x), down.at(y + h) - down.at(y)]);
  const most = (needed) => Math.ceil(Math.max(...boxes.map((box, state) => needed(box, names[state]))));
  return {
    boxes, paths: outlines.map(path), borders: path(region_borders), columns: across.span, lines: down.span,
    // The least size at which each state holds its name. A map that needs more than the screen scrolls.
    leastWidth: most((box, name) => (100 * Math.max(Math.min(name, WIDEST_NAME), NARROWEST_STATE)) / box[2]),
    leastHeight: most((box, name) => (100 * (LOWEST_STATE + 12 * Math.floor((1.15 * name) / WIDEST_NAME))) / box[3]),
  };
}

const plainAxis = (size) => ({ span: size, at: (place) => (100 * place) / size });

// A drawing's columns or rows, resized so that the smallest state is as large as can be.
function packedAxis(size, spans) {
  const forward = earliestEdges(size, spans);
  const backward = earliestEdges(size, spans.map(([start, end]) => [size - end, size - start]));
  const edges = forward.map((edge, index) => (edge + backward[size] - backward[size - index]) / 2);
  return { span: edges[size], at: (place) => (100 * edges[place]) / edges[size] };
}

// The earliest place of each edge that leaves every span at least one unit.
function earliestEdges(size, spans) {
  const edges = [0];
  for (let edge = 1; edge <= size; edge++) {
    edges.push(Math.max(edges.at(-1) + THINNEST_CELL, ...spans.filter(([, end]) => end === edge).map(([start]) => edges[start] + 1)));
  }
  return edges;
}

// A block for each region. Its lines are stretched, to make states easy to tap.
function tiles(states, widestName) {
  const perLine = widestName > 66 ? 3 : TILES_TO_A_LINE;
  const rooms = [];
  let top = 0;
  for (const region of new Set(states.map((state) => state.region))) {
    const left = [...states.keys()].filter((state) => states[state].region === region);
    for (let lines = Math.ceil(left.length / perLine); lines > 0; lines--, top++) {
      const line = left.splice(0, Math.ceil(left.length / lines));
      const width = perLine / line.length;
      line.forEach((state, column) => (rooms[state] = [column * width, top, width - TILE_GAP, 1 - TILE_GAP]));
    }
    top += REGION_GAP;
  }
  const outlines = rooms.map(([x, y, w, h]) => [[[x, y], [x + w, y], [x + w, y + h], [x, y + h]]]);
  return { width: perLine - TILE_GAP, height: top - REGION_GAP, rooms, outlines, region_borders: [] };
}
