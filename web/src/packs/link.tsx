import type { ComponentChildren } from "preact";
import type { Key } from "scathe";
import { plain } from "../words";
import type { Workspace } from "./workspace";

interface Props {
  pack: Workspace;
  to: Key;
  children?: ComponentChildren;
}

/** A record's name, which opens it in the editor if the pack declares it. */
export function RecordLink({ pack, to, children }: Props) {
  const spot = pack.find(to);
  const name = children ?? plain(to);
  if (!spot) return <span title={to}>{name}</span>;
  const open = () => {
    pack.spot.value = spot;
  };
  return (
    <button type="button" class="link" title={`Open ${to}`} onClick={open}>
      {name}
    </button>
  );
}
