// The clearing, which is drawn once for each size of the page.
import type { Wall } from "scathe";
import type { Camera } from "../camera";
import { line, oval, type Pen, scatter } from "./pen";

/** A wall that is longer than this is a line of trees, and a shorter one a rock. */
const LONGEST_ROCK = 6;

const LEAVES = ["#0f2016", "#13291b", "#183321", "#1d3c27"] as const;

export function drawGround(pen: Pen, camera: Camera, walls: Wall[]): void {
  const [left, , top] = camera.toGround(0, 0);
  const [right, , bottom] = camera.toGround(camera.width, camera.height);
  const [width, height] = [right - left, top - bottom];
  const light = pen.createRadialGradient(left + width / 2, bottom + height / 2, 1, 0, 0, width / 2);
  light.addColorStop(0, "#38503a");
  light.addColorStop(1, "#22362a");
  pen.fillStyle = light;
  pen.fillRect(left, bottom, width, height);

  for (let n = 1; n < 420; n++) {
    const [x, y] = [left + width * scatter(n), bottom + height * scatter(n + 0.37)];
    if (n < 40) oval(pen, n % 2 ? "#0000000b" : "#d8c27a08", x, y, 1 + 2 * scatter(-n), 1.2);
    else line(pen, "#9fc78a1f", 0.035, [x - 0.07, y + 0.13], [x, y], [x + 0.06, y + 0.16]);
  }

  const isRock = ({ min, max }: Wall) => Math.max(max[0] - min[0], max[2] - min[2]) <= LONGEST_ROCK;
  for (const wall of walls.filter(isRock)) drawRock(pen, wall);
  const trees = walls.filter((wall) => !isRock(wall));
  if (trees.length >= 4) drawForest(pen, trees, [left, bottom, width, height]);
  for (const wall of trees) drawTrees(pen, wall);
}

/** Darkens all that lies outside the trees. */
function drawForest(pen: Pen, trees: Wall[], all: [number, number, number, number]): void {
  const [xs, zs] = [0, 2].map((at) => trees.flatMap((it) => [it.min[at] ?? 0, it.max[at] ?? 0]));
  const [x, z] = [Math.min(...(xs ?? [])) + 0.5, Math.min(...(zs ?? [])) + 0.5];
  pen.beginPath();
  pen.rect(...all);
  pen.rect(x, z, Math.max(...(xs ?? [])) - 0.5 - x, Math.max(...(zs ?? [])) - 0.5 - z);
  pen.fillStyle = "#0c1811";
  pen.fill("evenodd");
}

function drawRock(pen: Pen, { min, max }: Wall): void {
  const [x, y, width, height] = [min[0], min[2], max[0] - min[0], max[2] - min[2]];
  const slab = (colour: string, dx: number, dy: number, inset: number) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(x + dx + inset, y + dy + inset, width - 2 * inset, height - 2 * inset, 0.28);
    pen.fill();
  };
  slab("#00000045", 0.14, -0.16, 0);
  slab("#565f5c", 0, 0, 0);
  slab("#6e7873", -0.05, 0.07, 0.14);
  line(
    pen,
    "#565f5c",
    0.05,
    [x + 0.3 * width, y + 0.75 * height],
    [x + 0.5 * width, y + 0.5 * height],
    [x + 0.45 * width, y + 0.3 * height],
  );
}

function drawTrees(pen: Pen, { min, max }: Wall): void {
  const [width, height] = [max[0] - min[0], max[2] - min[2]];
  const many = Math.min(Math.ceil(Math.max(width, height) / 0.9), 200);
  LEAVES.forEach((colour, layer) => {
    for (let n = 0; n <= many; n++) {
      const luck = scatter(n + min[0] + 7 * max[2]);
      const [along, across] = [n / many, 0.3 + 0.4 * luck];
      const x = min[0] + width * (width > height ? along : across);
      const y = min[2] + height * (width > height ? across : along);
      oval(
        pen,
        colour,
        x - 0.06 * layer,
        y + 0.07 * layer,
        (0.62 + 0.3 * luck) * (1 - 0.2 * layer),
      );
    }
  });
}
