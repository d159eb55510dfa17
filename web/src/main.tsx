import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/page.css";
import "./styles/editor.css";
import "./styles/hunt.css";
import "./styles/panels.css";
import "./styles/village.css";
import { render } from "preact";

const page = document.getElementById("page") as HTMLElement;

// The app comes late so that the page can say why, if the wasm does not load.
import("./app").then(
  ({ App }) => {
    page.replaceChildren();
    render(<App />, page);
  },
  (error: unknown) => page.replaceChildren(`Scathe could not start: ${error}`),
);
