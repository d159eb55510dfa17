// The fight as it is seen and played.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Vec3 } from "scathe";
import { Camera } from "./camera";
import { Controls } from "./controls";
import { drawGround } from "./draw/ground";
import { drawScene } from "./draw/scene";
import { distance, nearest, placeOf } from "./geometry";
import { Hud } from "./hud";
import type { Hunt } from "./hunt";
import { Overlay } from "./overlay";

/** How near to an actor a click must be, in metres. */
const CLICK_REACH = 1.4;

export function Arena({ hunt }: { hunt: Hunt }) {
  const box = useRef<HTMLDivElement>(null);
  const [ground, scene] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const size = useSignal({ width: 1, height: 1 });
  const camera = useSignal(new Camera(1, 1, []));
  const controls = useMemo(() => new Controls(hunt), [hunt]);

  useEffect(() => {
    const watcher = new ResizeObserver(([seen]) => {
      if (seen) size.value = seen.contentRect;
    });
    if (box.current) watcher.observe(box.current);
    let last = performance.now();
    let frame = requestAnimationFrame(function next(now) {
      frame = requestAnimationFrame(next);
      hunt.advance(Math.max(now - last, 0) / 1000);
      last = now;
    });
    return () => {
      watcher.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [hunt, size]);

  useSignalEffect(() => {
    const fitted = new Camera(size.value.width, size.value.height, hunt.walls.value);
    camera.value = fitted;
    if (ground.current) drawGround(fitted.penOf(ground.current), fitted, hunt.walls.value);
  });
  useSignalEffect(() => {
    const [view, selection, fitted] = [hunt.view.value, hunt.selection.value, camera.value];
    const selected = selection && "actor" in selection ? selection.actor : undefined;
    if (view && scene.current) drawScene(fitted.penOf(scene.current), view, selected);
  });

  const pointOf = ({ clientX, clientY }: MouseEvent): Vec3 => {
    const { left = 0, top = 0 } = box.current?.getBoundingClientRect() ?? {};
    return camera.value.toGround(clientX - left, clientY - top);
  };
  const follow = (event: PointerEvent) =>
    controls.mouse(pointOf(event), event.shiftKey ? 0 : event.buttons);
  const isPlaying = hunt.isByHand.value && !hunt.isPaused.value;
  const click = (event: PointerEvent) => {
    box.current?.focus();
    if (isPlaying && !event.shiftKey) {
      scene.current?.setPointerCapture(event.pointerId);
      return follow(event);
    }
    const point = pointOf(event);
    const actor = nearest(hunt.view.value?.frame.actors ?? [], point);
    if (actor && distance(placeOf(actor), point) < CLICK_REACH) {
      hunt.selection.value = { actor: actor.id };
    } else if (!hunt.isPaused.value) {
      controls.setByHand(true);
    }
  };
  const takeOver = () => {
    box.current?.focus();
    controls.setByHand(true);
    hunt.resume();
  };

  return (
    <div
      class={isPlaying ? "arena playing" : "arena"}
      ref={box}
      role="application"
      aria-label="The fight"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keyboard.
      tabIndex={0}
      onKeyDown={(event) => event.target === box.current && controls.key(event, true)}
      onKeyUp={(event) => event.target === box.current && controls.key(event, false)}
      onBlur={() => controls.setByHand(false)}
      onContextMenu={(event) => event.preventDefault()}
      // A click on the HUD must not take the keyboard from the fight.
      onMouseDown={(event) => event.preventDefault()}
    >
      <canvas ref={ground} />
      <canvas ref={scene} onPointerDown={click} onPointerMove={follow} onPointerUp={follow} />
      <Overlay hunt={hunt} camera={camera.value} />
      <Hud hunt={hunt} takeOver={takeOver} />
    </div>
  );
}
