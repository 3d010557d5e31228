/** Between the page and its worker. */

export interface Question {
  wheels: string[];
  request: string;
}

export type Message =
  | { kind: "ready" | "alive" }
  | { kind: "answer"; text: string; isWorn: boolean }
  | { kind: "fatal"; text: string };
