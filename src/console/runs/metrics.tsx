import type { VNode } from "preact";
import type { RunSummary } from "../../client/index.ts";
import { roundNumbers } from "../format.ts";
import { Card } from "../ui/layout.tsx";
import { LazyFold, Value } from "../ui/value.tsx";
import { CalibrationMetrics, isCalibration } from "./calibration-metrics.tsx";

const SHOWN_DIGITS = 6;

/** Drops the floating-point noise in the last digits. A large count stays exact. */
function toShownDigits(value: number): number {
  return Math.abs(value) < 10 ** SHOWN_DIGITS ? Number(value.toPrecision(SHOWN_DIGITS)) : value;
}

/** The figures that the environment itself keeps over a run. */
export function Metrics({ run: { metrics, count, finished } }: { run: RunSummary }): VNode | null {
  if (count === 0 || Object.keys(metrics).length === 0) return null;
  const allFigures = (): VNode => <Value value={roundNumbers(metrics, toShownDigits)} />;
  if (!isCalibration(metrics)) return <Card title="The environment's figures">{allFigures()}</Card>;
  return (
    <CalibrationMetrics metrics={metrics} abandoned={count - finished}>
      <LazyFold title="All figures">{allFigures}</LazyFold>
    </CalibrationMetrics>
  );
}
