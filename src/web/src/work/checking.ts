/** Check what is saved, and remember whether that very text passed. */

import { check } from "../python/client";
import type { Exercise, Report } from "../types";
import { codeOf } from "./answers";
import { allWork, keepVersion, sourceOf, write } from "./store";

export async function checkSaved(exercise: Exercise): Promise<Report> {
  const source = sourceOf(exercise);
  keepVersion(exercise, source, "checked");
  const report = await check(exercise.name, allWork());
  write(`passed:${exercise.name}`, report.passed ? codeOf(source) : "not passed");
  return report;
}
