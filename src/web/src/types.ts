/** What Python sends. `docs/playing.md` describes a recording. */

export interface Course {
  parts: { name: string; lesson: string }[];
  lessons: { name: string; title: string; html: string }[];
  exercises: Exercise[];
  learners: Learner[];
  wheels: string[];
}

export interface Exercise {
  name: string;
  title: string;
  part: string;
  level: string;
  optional: boolean;
  experiment: boolean;
  statement: string;
  stub: string;
  /** Only if the instructor has revealed it. */
  correction: string;
  hints: string[];
  questions: Record<string, string>;
}

export interface Learner {
  name: string;
  updates_policy: boolean;
  plans: boolean;
}

/** A command of the terminal. */
export interface Scene {
  verb: "play" | "solve";
  problem: string;
  options: string[];
  learner: string;
  discount: number;
  mine: boolean;
  drive: boolean;
}

export interface Problem {
  states: string[];
  actions: string[][];
  grid: Grid | null;
  outcomes: [state: number, action: number, next: number, chance: number, reward: number][] | null;
}

export interface Grid {
  symbols: string[][];
  states: (number | null)[][];
  compass: Record<string, Way | undefined>;
  wind: number[];
}

export type Way = "N" | "S" | "E" | "W";
export type Table = (number | null)[][];

export interface Moment {
  episode: number;
  step: number;
  return: number | null;
  frame: [state: number, action: number, reward: number, next: number] | null;
  changes: [state: number, action: number, before: number | null, after: number | null][];
  lines: string[];
  values: (number | null)[] | null;
  policy: (number | null)[] | null;
}

export interface Recording extends Problem {
  learner: string;
  initial_quality: number;
  exact: Table | null;
  exact_name: string;
  moments: Moment[];
  episodes: { moments: number; return: number | null; error: number | null; verdict: string[] }[];
  waiting_in: number | null;
  notes: string[];
  failure: string;
}

export interface Failure {
  headline: string;
  message: string;
  advice: string;
  test: string;
  output: string;
  lines: { file: string; number: number; source: string; note: string }[];
  mistakes: { name: string; explanation: string }[];
  evidence: {
    case: string;
    episodes: { state: string; action: string; reward: string; next_state: string }[][];
    updates: string[];
    turns: string[];
  } | null;
  formula: Record<"setting" | "yours" | "your_marks" | "right" | "right_marks", string> | null;
}

export interface Report {
  passed: boolean;
  verdict: string;
  failures: Failure[];
  remarks: string[];
  output: string;
  functions: Record<string, string>;
  achievement: string;
  scene: Scene | null;
  correction: string;
}

export interface Chart {
  across: string;
  up: string;
  lines: { name: string; points: [number, number | null][] }[];
}

export interface Run {
  output: string;
  failure: string;
  credits: string[];
  figures: (Chart | { title: string; problem: Problem; tables: [Table, Table] })[];
}
