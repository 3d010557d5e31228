/** Written answers live in the file, where grading looks for them. */

function pattern(number: string, flags = "ms"): RegExp {
  return new RegExp(`^ANSWER_${number} *= *r?("""|'''|"|')(.*?)(?<!\\\\)\\1`, flags);
}

export function answerIn(source: string, number: string): string {
  return pattern(number).exec(source)?.[2]?.trim() ?? "";
}

/** Return where the text of an answer begins and ends. */
export function placeOfAnswer(source: string, number: string): [number, number] {
  const found = pattern(number).exec(source);
  if (!found) return [0, 0];
  const [whole, quotes = "", text = ""] = found;
  const end = found.index + whole.length - quotes.length;
  return [end - text.length, end];
}

export function withAnswer(source: string, number: string, answer: string): string {
  const block = `ANSWER_${number} = r"""\n${answer.replaceAll('"""', "'''")}\n"""`;
  const old = pattern(number);
  return old.test(source) ? source.replace(old, () => block) : `${source}\n${block}\n`;
}

export const codeOf = (source: string) => source.replace(pattern("\\d+", "gms"), "").trim();
