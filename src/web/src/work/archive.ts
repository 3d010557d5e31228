/** Work as a zip: NAME/exercises/EXERCISE.py, which is one student's folder and a workspace. */

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { course } from "../course";
import { h } from "../dom";
import { allWork, read, replaceWork, sourceOf } from "./store";

const MAX_FILE = 1 << 20;
const OTHERS = /(^|\/)(corrections|backups|tests|__MACOSX|site-packages|src\/ai|\.\w+)\//i;

export function exportWork(): void {
  const owner =
    read("name")
      ?.replace(/[^\p{L}\p{N}]+/gu, "_")
      .replace(/^_|_$/g, "") || "my_work";
  const stubs = Object.fromEntries(course.exercises.map(({ name, stub }) => [name, stub]));
  const files = Object.entries({ ...stubs, ...allWork() }).map(
    ([name, source]) => [`${owner}/exercises/${name}.py`, strToU8(source)] as const,
  );
  const zip = new Blob([zipSync(Object.fromEntries(files))], { type: "application/zip" });
  h("a", { href: URL.createObjectURL(zip), download: `${owner}.zip` }).click();
}

const nameOf = (path: string) => /([^/\\]+?)( \(\d+\))?\.py$/i.exec(path)?.[1]?.toLowerCase();
const isOurs = (path: string) =>
  !OTHERS.test(path.replaceAll("\\", "/")) && course.exercises.some((e) => e.name === nameOf(path));

async function sourcesIn(file: File): Promise<[string, Uint8Array][]> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (/\.py$/i.test(file.name)) return isOurs(file.name) ? [[file.name, bytes]] : [];
  try {
    const filter = (each: { name: string; originalSize: number }) =>
      isOurs(each.name) && each.originalSize <= MAX_FILE;
    return Object.entries(unzipSync(bytes, { filter }));
  } catch {
    throw new Error(`${file.name} is neither a zip nor a Python file. Nothing is changed.`);
  }
}

/** Return the exercises that have changed. */
export async function importWork(files: File[]): Promise<string[]> {
  const found = (await Promise.all(files.map(sourcesIn))).flat();
  if (!found.length) throw new Error("There is no exercise of this course in it.");
  const [binary] = found.find(([, bytes]) => /[\0\uFFFD]/.test(strFromU8(bytes))) ?? [];
  if (binary)
    throw new Error(`${binary} is not UTF-8 text, so nothing is changed. Save it as UTF-8.`);
  const changes = course.exercises.flatMap((exercise) => {
    const own = found.filter(([path]) => nameOf(path) === exercise.name);
    const texts = new Set(own.map(([, bytes]) => strFromU8(bytes).replace(/\r\n?/g, "\n")));
    texts.delete(exercise.stub);
    if (texts.size > 1) {
      const paths = own.map(([path]) => path).join(" and ");
      throw new Error(`${paths} differ, so nothing is changed. Import the one that you want.`);
    }
    texts.delete(sourceOf(exercise));
    return [...texts].map((text) => [exercise, text] as const);
  });
  for (const [exercise, text] of changes) replaceWork(exercise, text);
  return changes.map(([{ name }]) => name);
}
