// Colours for RON, and the look of the editor.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const ron = StreamLanguage.define<{ within?: RegExp; style: string }>({
  name: "ron",
  startState: () => ({ style: "" }),
  token(stream, state) {
    if (!state.within) {
      if (stream.eatSpace()) return null;
      if (stream.match(/^\/\/.*/)) return "comment";
      if (stream.match(/^"[\w-]+:[\w./-]+"/)) return "labelName";
      if (stream.match(/^-?\d[\w.]*/)) return "number";
      if (stream.match(/^(true|false)\b/)) return "number";
      if (stream.match(/^[A-Z]\w*/)) return "typeName";
      if (stream.match(/^\w+/)) return "propertyName";
      if (stream.match("/*")) Object.assign(state, { within: /^.*?\*\//, style: "comment" });
      else if (stream.next() !== '"') return "punctuation";
      else Object.assign(state, { within: /^([^"\\]|\\.)*"/, style: "string" });
    }
    if (state.within && stream.match(state.within)) state.within = undefined;
    else stream.skipToEnd();
    return state.style;
  },
  languageData: {
    commentTokens: { line: "//" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
  },
});

export const look = [
  EditorView.theme({}, { dark: true }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "#7f8b84", fontStyle: "italic" },
      { tag: tags.labelName, color: "#8fd3a8" },
      { tag: tags.string, color: "#d9c88f" },
      { tag: tags.number, color: "#ffab5e" },
      { tag: tags.typeName, color: "#86bff5" },
      { tag: tags.propertyName, color: "#d5dbd6" },
      { tag: tags.punctuation, color: "#7f8b84" },
    ]),
  ),
];
