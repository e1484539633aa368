import {
  type Cell,
  COUNTER_MODULUS,
  type Column,
  type Condition,
  type Expression,
  type Job,
  type LoopState,
  PARAMETER,
  type Routine,
  type Statement,
  type Term,
} from "./program.ts";

/** Larger factors are written as 1e5 and so on, so that nobody has to count zeros. */
const SPELLED_POWER = 3;

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

function listCode(name: string): string {
  return name === PARAMETER ? name : `job.${name}`;
}

function columnCode(column: Column, { cursor, loopState, width }: Job): string {
  if (typeof column === "number") return String(column);
  return column === "cursor" ? `job.${cursor}` : `job.${loopState?.names.counter} % ${width}`;
}

function cellCode({ list, column }: Cell, job: Job): string {
  return `${listCode(list)}[${columnCode(column, job)}]`;
}

function conditionCode(condition: Condition, { loopState }: Job): string {
  return condition.kind === "switch"
    ? `job.${condition.name}`
    : `job.${loopState?.names.counter} < ${condition.below}`;
}

function factorCode(power: number): string {
  const size = Math.abs(power);
  return size > SPELLED_POWER ? `1e${size}` : String(10 ** size);
}

function operatorCode(power: number): string {
  return power > 0 ? "*" : "/";
}

function swapCode(first: string, second: string): string {
  return `[${first}, ${second}] = [${second}, ${first}];`;
}

function simpleCode(statement: Exclude<Statement, { kind: "branch" }>, job: Job): string {
  const list = "list" in statement ? listCode(statement.list) : "";
  const cell = "cell" in statement ? cellCode(statement.cell, job) : "";
  const names = job.loopState?.names;
  switch (statement.kind) {
    case "scale":
      return `${cell} ${operatorCode(statement.power)}= ${factorCode(statement.power)};`;
    case "check":
      return `${cell} = Math.max(${cell}, 0);`;
    case "swap":
      return swapCode(cellCode(statement.first, job), cellCode(statement.second, job));
    case "move":
      return `${list}.splice(${statement.to}, 0, ...${list}.splice(${statement.from}, 1));`;
    case "reverse":
      return `${list}.reverse();`;
    case "rotate_left":
      return `${list}.push(${list}.shift());`;
    case "rotate_right":
      return `${list}.unshift(${list}.pop());`;
    case "alias":
      return `job.${statement.target} = ${listCode(statement.source)};`;
    case "copy":
      return `job.${statement.target} = [...${listCode(statement.source)}];`;
    case "reversed_copy":
      return `job.${statement.target} = ${listCode(statement.source)}.toReversed();`;
    case "trade":
      return swapCode(listCode(statement.first), listCode(statement.second));
    case "flip":
      return `job.${statement.name} = !job.${statement.name};`;
    case "advance":
      return `job.${job.cursor} = (job.${job.cursor} + ${statement.by}) % ${job.width};`;
    case "remember":
      return `job.cache.set("${statement.key}", ${cell});`;
    case "forget":
      return `job.cache.delete("${statement.key}");`;
    case "turn":
      return `${names?.module}.${names?.turn}(job);`;
    case "convert":
      return `${names?.module}.${names?.convert}(job, ${listCode(statement.cell.list)}, ${columnCode(statement.cell.column, job)});`;
    case "call": {
      const { routine, periods } = statement;
      return `${routine.module}.${routine.name}(job, ${list}${periods ? `, ${periods}` : ""});`;
    }
  }
}

export function statementCode(statement: Statement, job: Job): string[] {
  if (statement.kind !== "branch") return [simpleCode(statement, job)];
  return [
    `if (${conditionCode(statement.condition, job)}) {`,
    ...indented(statementCode(statement.whenOn, job)),
    "} else {",
    ...indented(statementCode(statement.whenOff, job)),
    "}",
  ];
}

export interface FunctionCode {
  name: string;
  parameters: string;
  body: string[];
  comment?: string;
}

export function routineCode({ name, body, isLoop }: Routine, job: Job): FunctionCode {
  const lines = body.flatMap((statement) => statementCode(statement, job));
  if (!isLoop || !job.loopState) return { name, parameters: `job, ${PARAMETER}`, body: lines };
  const { period, periods } = job.loopState.names;
  return {
    name,
    parameters: `job, ${PARAMETER}, ${periods}`,
    body: [`for (let ${period} = 0; ${period} < ${periods}; ${period}++) {`, ...indented(lines), "}"],
  };
}

/** The functions that `turn` and `convert` statements call. */
export function loopStateCode({ names }: LoopState, job: Job): FunctionCode[] {
  const cursor = `job.${job.cursor}`;
  const counter = `job.${names.counter}`;
  const backlog = `job.${names.backlog}[${cursor}]`;
  const factors = `job.${names.factors}`;
  return [
    {
      comment: `Settles the current column's ${names.backlog}, then picks the column to work on next.`,
      name: names.turn,
      parameters: "job",
      body: [
        `${counter} = (${counter} + ${backlog}) % ${COUNTER_MODULUS};`,
        `${backlog} = (${backlog} + ${counter}) % ${COUNTER_MODULUS};`,
        `${cursor} = (${cursor} + ${counter} + 1) % ${job.width};`,
      ],
    },
    {
      comment: `Puts an amount in another unit. The ${names.factors} are used in turn.`,
      name: names.convert,
      parameters: `job, ${PARAMETER}, column`,
      body: [`${PARAMETER}[column] *= ${factors}[0];`, `${factors}.push(${factors}.shift());`],
    },
  ];
}

function termCode({ cell, cacheKey, power, isChecked }: Term, isAlone: boolean, job: Job): string {
  const read = cacheKey ? `job.cache.get("${cacheKey}") ?? ${cellCode(cell, job)}` : cellCode(cell, job);
  const bare = cacheKey && !(isAlone && power === 0) ? `(${read})` : read;
  const value = isChecked ? `Math.max(${read}, 0)` : bare;
  return power === 0 ? value : `${value} ${operatorCode(power)} ${factorCode(power)}`;
}

function expressionCode(expression: Expression, job: Job): string {
  if (expression.kind === "snapshot")
    return expression.isCopied ? `[...${listCode(expression.list)}]` : listCode(expression.list);
  const code = expression.terms
    .map((term) => termCode(term, expression.kind === "value", job))
    .join(expression.kind === "difference" ? " - " : " + ");
  return expression.kind === "mean" ? `(${code}) / 2` : code;
}

export function fieldCode(name: string, expression: Expression, job: Job): string {
  return `report.${name} = ${expressionCode(expression, job)};`;
}

export function jobCode({ records, views, switches, cursor, loopState }: Job): string[] {
  const lists = [...records].map(
    ([name, inputs]) => `${name}: [${inputs.map(({ path }) => `input.${path}`).join(", ")}],`,
  );
  const state = [...switches].map(([name, isOn]) => `${name}: ${isOn},`);
  if (cursor) state.push(`${cursor}: 0,`, "cache: new Map(),");
  if (loopState) {
    state.push(
      `${loopState.names.counter}: ${loopState.counter},`,
      `${loopState.names.backlog}: [${loopState.backlog.join(", ")}],`,
      `${loopState.names.factors}: [${loopState.powers.map((power) => Number(`1e${power}`)).join(", ")}],`,
    );
  }
  return [
    "const job = {",
    ...indented([...lists, ...state]),
    "};",
    ...[...views].map(([view, record]) => `job.${view} = job.${record};`),
  ];
}
