// The page: something that runs on the left, and the pack that it runs on the right.
import { signal } from "@preact/signals";
import { Editor } from "./editor/editor";
import { Arena } from "./hunt/arena";
import { Dials } from "./hunt/dials";
import { Hunt } from "./hunt/hunt";
import { Inspector } from "./hunt/inspector";
import { Log } from "./hunt/log";
import { SUGGESTIONS } from "./hunt/suggestions";
import { HUNT, VILLAGE } from "./packs/shipped";
import { Workspace } from "./packs/workspace";
import { Scenarios } from "./scenarios/scenarios";
import { VILLAGE_SUGGESTIONS } from "./village/suggestions";
import { Village } from "./village/village";
import { count } from "./words";

const PAGES = { hunt: "The hunt", tests: "Its tests", village: "The village" };

const huntPack = new Workspace("hunt", HUNT, "data/abilities/rifle.ron");
const hunt = new Hunt(huntPack);

let villagePack: Workspace | undefined;

/** The village is loaded when it is first looked at. */
function packOf(page: string): Workspace {
  if (page !== "village") return huntPack;
  villagePack ??= new Workspace("village", VILLAGE, "scenarios/stew.ron");
  return villagePack;
}

const address = signal(location.hash);
addEventListener("hashchange", () => {
  address.value = location.hash;
});

export function App() {
  const page = Object.keys(PAGES).find((it) => address.value === `#${it}`) ?? "hunt";
  const pack = packOf(page);
  return (
    <>
      <header>
        <h1>
          <img src="icon.svg" alt="" /> Scathe
        </h1>
        <p>Combat rules as data. Edit them on the right, and the left obeys at once.</p>
        <nav>
          {Object.entries(PAGES).map(([name, title]) => (
            <a key={name} href={`#${name}`} aria-current={name === page ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <button type="button" disabled={pack.edited.value.length === 0} onClick={() => reset(pack)}>
          Reset
        </button>
        <button type="button" onClick={() => download(pack)}>
          Download pack
        </button>
      </header>
      <main>
        {page === "hunt" && (
          <div class="hunt">
            <Arena hunt={hunt} />
            <Dials hunt={hunt} />
            <Log hunt={hunt} />
            <Inspector hunt={hunt} />
          </div>
        )}
        {page === "tests" && <Scenarios pack={pack} />}
        {page === "village" && <Village pack={pack} />}
        <Editor
          key={pack.name}
          pack={pack}
          suggestions={page === "village" ? VILLAGE_SUGGESTIONS : SUGGESTIONS}
        />
      </main>
    </>
  );
}

function reset(pack: Workspace): void {
  const edited = pack.edited.value;
  if (!confirm(`Drop your changes to ${count(edited.length, "file")}?`)) return;
  for (const path of edited) pack.revert(path);
}

function download(pack: Workspace): void {
  const href = URL.createObjectURL(pack.zip());
  Object.assign(document.createElement("a"), { href, download: `${pack.name}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
