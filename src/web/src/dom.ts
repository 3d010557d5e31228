/** Make elements. Text is only ever added as text. */

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean>;

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(text: string, act: () => void, attributes: Attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", act);
  return element;
}

export function pre(text: string, kind = ""): Child {
  return text && h("pre", { tabindex: 0, class: kind }, text);
}

export function checkbox(text: string, checked: boolean, act: (checked: boolean) => void) {
  const input = h("input", { type: "checkbox", checked });
  input.addEventListener("change", () => act(input.checked));
  return h("label", { class: "check" }, input, text);
}

export function select(
  text: string,
  choices: [value: string, label: string][],
  chosen: string,
  act: (value: string) => void,
) {
  const options = choices.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  const input = h("select", {}, ...options);
  input.addEventListener("change", () => act(input.value));
  return h("label", { class: "field" }, h("span", {}, text), input);
}

export function short(value: number | null | undefined, digits = 3): string {
  if (value === null || value === undefined) return "?";
  if (Math.abs(value) < 1e-3) return value ? "~0" : "0";
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : +value.toPrecision(digits));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
