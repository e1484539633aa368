// Reviews a levelled item by running it. It has only the files that the agent is shown, and reads the
// specification from its text, so it shares nothing with the generator.
import { isDeepStrictEqual } from "node:util";
import { compileFunction } from "node:vm";

const UNIT_SIZES = {
  millilitres: 0.001,
  centilitres: 0.01,
  litres: 1,
  hectolitres: 100,
  grams: 1,
  kilograms: 1e3,
  tonnes: 1e6,
  millimetres: 0.001,
  centimetres: 0.01,
  metres: 1,
  kilometres: 1000,
  "watt-hours": 1,
  "kilowatt-hours": 1e3,
  "megawatt-hours": 1e6,
};
const MEANINGS = [
  [/^(the value of X|just X|X on its own)$/, [1]],
  [/^(the sum of X and X|X plus X|X and X added together)$/, [1, 1]],
  [/^(X minus X|X less X|X with X subtracted from it)$/, [1, -1]],
  [/^(the mean|the average|half the total) of X and X$/, [0.5, 0.5]],
];

export const FIELD_LINE = /^\s*report\.(\w+) = /;

export function readSpecification(text) {
  const [inputPart, reportPart] = text.split("## Report");
  const inputs = [...inputPart.matchAll(/^- `([\w.]+)`: ([\w-]+)( \(signed\))?$/gm)].map(
    ([, path, unit, signed]) => ({
      path,
      size: UNIT_SIZES[unit],
      isSigned: Boolean(signed),
    }),
  );
  const fields = [...reportPart.matchAll(/^- `(\w+)`: (.+), (?:in ([\w-]+)|still the same.*)$/gm)].map(
    ([, name, phrase, unit]) => {
      const paths = [...phrase.matchAll(/`([\w.]+)`/g)].map(([, path]) => path);
      if (!unit) return { name, list: paths[0].replace("job.", "") };
      const [, weights] = MEANINGS.find(([pattern]) => pattern.test(phrase.replace(/`[\w.]+`/g, "X")));
      return { name, paths, weights, size: UNIT_SIZES[unit] };
    },
  );
  return { inputs, fields };
}

/** Loads the modules. A run gives the report and, for each field, the job's lists at the time it was set. */
export function load(files, globals = {}) {
  const modules = new Map();
  let listsAt = {};
  function watched(job, report) {
    return new Proxy(report, {
      set(target, name, value) {
        const lists = Object.entries(job).filter(([, list]) => Array.isArray(list));
        listsAt[name] = Object.fromEntries(lists.map(([list, values]) => [list, [...values]]));
        return Reflect.set(target, name, value);
      },
    });
  }
  function require(path) {
    if (modules.has(path)) return modules.get(path);
    const exports = {};
    compileFunction(files[path.slice(2)], ["exports", "require", ...Object.keys(globals)])(
      exports,
      require,
      ...Object.values(globals),
    );
    for (const [name, stage] of Object.entries(exports)) {
      if (stage.toString().startsWith("(job, report)"))
        exports[name] = (job, report) => stage(job, watched(job, report));
    }
    modules.set(path, exports);
    return exports;
  }
  const { buildReport } = require("./index.js");
  return (amounts) => {
    const input = {};
    for (const [path, amount] of Object.entries(amounts)) {
      const [record, name] = path.split(".");
      input[record] = { ...input[record], [name]: amount };
    }
    listsAt = {};
    return { amounts, report: buildReport(input), listsAt };
  };
}

export function amountsOf({ inputs }, amountOf) {
  return Object.fromEntries(inputs.map((input, index) => [input.path, amountOf(input, index)]));
}

/** No two are a power of ten apart. */
export const unlike = (_, index) => Math.sqrt(2 + index);

const isClose = (actual, wanted, size) => Math.abs(actual - wanted) <= 1e-9 * size;

function meets(field, { amounts, report, listsAt }, { inputs }) {
  if (field.list)
    return listsAt[field.name][field.list].every((value, at) =>
      isClose(report[field.name][at], value, Math.abs(value)),
    );
  const terms = field.paths.map((path, at) => {
    const { size } = inputs.find((input) => input.path === path);
    return (field.weights[at] * Math.max(0, amounts[path]) * size) / field.size;
  });
  const wanted = terms.reduce((sum, term) => sum + term);
  return isClose(report[field.name], wanted, Math.max(...terms.map(Math.abs)));
}

/** The severity, by the rubric, of each field that misses its specification. */
export function failingFields(files) {
  const specification = readSpecification(files["SPEC.md"]);
  const run = load(files);
  const runWith = (amountOf) => run(amountsOf(specification, amountOf));
  // One input at a time, so that a large term cannot hide a wrong small one.
  const singles = specification.inputs.map((only) => runWith((input) => (input === only ? 7 : 0)));
  const positive = [...singles, runWith(unlike)];
  const negative = runWith((input, index) => (input.isSigned ? -unlike(input, index) : 0));
  function severityOf(field) {
    const isMet = (result) => meets(field, result, specification);
    if ([...positive, negative].every(isMet)) return undefined;
    if (field.list) return "critical";
    const used = specification.inputs.filter((_, index) => singles[index].report[field.name] !== 0);
    if (!isDeepStrictEqual(used.map(({ path }) => path).sort(), field.paths.toSorted())) return "high";
    return positive.every(isMet) ? "low" : "medium";
  }
  return new Map(
    specification.fields.map((field) => [field.name, severityOf(field)]).filter(([, severity]) => severity),
  );
}

export function linesUnderReview(files) {
  return Object.entries(files).flatMap(([filename, source]) =>
    source.split("\n").flatMap((text, index) => {
      const name = FIELD_LINE.exec(text)?.[1];
      return name ? [{ filename, line_number: index + 1, name, text }] : [];
    }),
  );
}

export function reviewByRunning(files) {
  const failing = failingFields(files);
  return linesUnderReview(files)
    .filter(({ name }) => failing.has(name))
    .map(({ filename, line_number, name }) => ({ filename, line_number, severity: failing.get(name) }));
}
