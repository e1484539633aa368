import { attempt, type Context, Unsettled } from "../verdict.ts";
import * as complex from "./complex.ts";
import { type Complex, fromReal } from "./complex.ts";
import type { Expression, Operator } from "./expression.ts";
import { FUNCTIONS, factorCount, fallingProduct, pi, power } from "./functions.ts";
import * as real from "./real.ts";

/** What operations cost, in steps. */
const COSTS = { series: 250, inverseSeries: 600, root: 30, approximate: 5, large: 500 };
const E = "2.71828182845904523536028747135266249775724709369995957";

export interface Evaluation {
  value: Complex;
  /** A root or logarithm was taken of a negative number, where the laws of powers fail. */
  becameComplex: boolean;
}

/** Undefined where the expression has no value, or none within the limits. */
export function evaluate(
  expression: Expression,
  context: Context,
  point?: ReadonlyMap<string, real.Real>,
): Evaluation | undefined {
  let becameComplex = false;

  function symbol(name: string): Complex {
    if (name === "i") return { re: real.ZERO, im: real.ONE };
    const value = name === "π" ? pi() : name === "e" ? new real.Approximate(E) : point?.get(name);
    if (!value) throw new Unsettled();
    return fromReal(value);
  }

  function product(from: Complex, factors: Complex): Complex {
    const count = factorCount(factors);
    context.spend(count * (real.isLarge(from.re) ? COSTS.large : 4));
    return fallingProduct(from, count);
  }

  function operate(left: Complex, operator: Operator, right: Complex): Complex {
    if (operator === "+") return complex.add(left, right);
    if (operator === "*") return complex.multiply(left, right);
    if (operator === "/") return complex.divide(left, right);
    if (operator === "choose") return complex.divide(product(left, right), product(right, right));
    const denominator = complex.isReal(right) && real.isExact(right.re) ? right.re.denominator : undefined;
    if (denominator !== 1n || !complex.isReal(left))
      context.spend(denominator === 2n ? COSTS.root : COSTS.series);
    const result = power(left, right);
    becameComplex ||= complex.isReal(left) && complex.isReal(right) && !complex.isReal(result);
    return result;
  }

  function compute(node: Expression): Complex {
    if (node.type === "number") return fromReal(real.parseDecimal(node.digits));
    if (node.type === "symbol") return symbol(node.name);
    if (node.type === "binary")
      return operate(computeAndCharge(node.left), node.operator, computeAndCharge(node.right));
    const argument = computeAndCharge(node.of);
    if (node.name === "-") return complex.negate(argument);
    if (node.name === "!") return product(argument, argument);
    if (!/abs|floor|ceil/.test(node.name)) {
      context.spend(node.name.startsWith("arc") ? COSTS.inverseSeries : COSTS.series);
    }
    const result = FUNCTIONS[node.name](argument);
    becameComplex ||= complex.isReal(argument) && !complex.isReal(result);
    return result;
  }

  function computeAndCharge(node: Expression): Complex {
    const value = compute(node);
    if (real.isLarge(value.re) || real.isLarge(value.im)) context.spend(COSTS.large);
    else context.spend(real.isExact(value.re) ? 1 : COSTS.approximate);
    return value;
  }

  const value = attempt(() => computeAndCharge(expression));
  return value && { value, becameComplex };
}

/** The value of an expression that has no variables and is real. */
export function realValue(expression: Expression, context: Context): real.Real | undefined {
  const value = evaluate(expression, context)?.value;
  return value && complex.isReal(value) ? value.re : undefined;
}
