/** The course as it was built. */

import type { Course } from "./types";

export function asset(name: string): string {
  return new URL(name, import.meta.url).href;
}

export const course = (await (await fetch(asset("course.json"))).json()) as Course;
