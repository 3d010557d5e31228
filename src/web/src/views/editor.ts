/** The editor. Its text is the whole file, so that line numbers are those of the feedback. */

import { indentWithTab, temporarilySetTabFocusMode } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { foldEffect, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, Prec, StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, type ViewUpdate, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { changeBetween } from "../work/changes";

const marking = StateEffect.define<number[]>();
const marks = StateField.define({
  create: () => Decoration.none,
  update(value, { effects, changes, state }) {
    const lines = effects.find((effect) => effect.is(marking))?.value;
    if (!lines) return value.map(changes);
    const starts = lines
      .filter((n) => n >= 1 && n <= state.doc.lines)
      .map((n) => state.doc.line(n).from);
    return Decoration.set(
      starts.map((at) => Decoration.line({ class: "at-fault" }).range(at)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  readonly view: EditorView;

  /** Without `onChange`, it is read only. */
  constructor(label: string, source: string, onChange?: (update: ViewUpdate) => void) {
    this.view = new EditorView({
      doc: source,
      extensions: [
        // Ctrl+Enter is the page's, and would add a line.
        Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }])),
        // Esc frees Tab, even when it also drops a selection or a list of completions.
        Prec.highest(
          keymap.of([{ key: "Escape", run: (view) => !temporarilySetTabFocusMode(view) }]),
        ),
        syntaxHighlighting(classHighlighter),
        basicSetup,
        keymap.of([indentWithTab]),
        python(),
        indentUnit.of("    "),
        marks,
        EditorState.readOnly.of(!onChange),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) onChange?.(update);
        }),
      ],
    });
    this.foldStatement();
    const left = source.indexOf("raise NotImplementedError");
    const head = left < 0 ? source : source.slice(0, left);
    const starts = [...head.matchAll(/^ *def /gm)].map(({ index }) => index);
    const start = (left < 0 ? starts[0] : starts.at(-1)) ?? 0;
    this.view.dispatch({
      selection: { anchor: Math.min(left < 0 ? start : left, this.source.length) },
    });
    // The page itself must not scroll, as it would for `scrollIntoView`.
    requestAnimationFrame(() => (this.view.scrollDOM.scrollTop = this.view.lineBlockAt(start).top));
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** As one small change, which keeps the cursor. Ctrl+Z passes over it, unless it `isUndoable`. */
  replace(source: string, isUndoable = false): void {
    if (source === this.source) return;
    this.view.dispatch({
      changes: changeBetween(this.source, source),
      annotations: Transaction.addToHistory.of(isUndoable),
    });
  }

  mark(lines: number[]): void {
    this.view.dispatch({ effects: marking.of(lines) });
    const first = this.view.state.field(marks).iter();
    if (first.value)
      this.view.dispatch({ effects: EditorView.scrollIntoView(first.from, { yMargin: 80 }) });
  }

  /** It stands beside the editor already. */
  private foldStatement(): void {
    const to = /^""".*?"""(\s*if __name__[^\n]*\n[^(]*run_exercise\(globals\(\)\))?/s.exec(
      this.source,
    )?.[0].length;
    const from = this.view.state.doc.line(1).to;
    if (to && to > from) this.view.dispatch({ effects: foldEffect.of({ from, to }) });
  }
}
