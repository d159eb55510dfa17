// Between metres on the ground and points on the screen. +z is up the screen.
import type { Vec3, Wall } from "scathe";

/** The least that is shown either side of the middle, in metres. */
const LEAST = [8, 5] as const;

export class Camera {
  /** Points to the metre. */
  readonly zoom: number;
  readonly #middle: [number, number];

  /** Fits all the walls in a box of this size. */
  constructor(
    readonly width: number,
    readonly height: number,
    walls: Wall[],
  ) {
    const span = (axis: 0 | 2, least: number): [middle: number, size: number] => {
      const ends = [-least, least, ...walls.flatMap((wall) => [wall.min[axis], wall.max[axis]])];
      const [low, high] = [Math.min(...ends), Math.max(...ends)];
      return [(low + high) / 2, high - low];
    };
    const [[x, across], [z, down]] = [span(0, LEAST[0]), span(2, LEAST[1])];
    this.zoom = Math.max(Math.min(width / across, height / down), 0.01);
    this.#middle = [x, z];
  }

  toScreen([x, , z]: Vec3): [number, number] {
    const [middleX, middleZ] = this.#middle;
    return [
      this.width / 2 + (x - middleX) * this.zoom,
      this.height / 2 - (z - middleZ) * this.zoom,
    ];
  }

  toGround(x: number, y: number): Vec3 {
    const [middleX, middleZ] = this.#middle;
    return [
      middleX + (x - this.width / 2) / this.zoom,
      0,
      middleZ - (y - this.height / 2) / this.zoom,
    ];
  }

  /** Sizes a canvas, and has its pen draw in metres, with x as x and z as y. */
  penOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
    const density = window.devicePixelRatio;
    const [width, height] = [Math.round(this.width * density), Math.round(this.height * density)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.reset();
    const [[x, y], size] = [this.toScreen([0, 0, 0]), this.zoom * density];
    pen.setTransform(size, 0, 0, -size, x * density, y * density);
    pen.lineCap = pen.lineJoin = "round";
    return pen;
  }
}
