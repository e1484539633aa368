import type { ComponentChildren, VNode } from "preact";
// biome-ignore lint/style/noRestrictedImports: types only, so no code of an environment reaches the console.
import type { Bin, Figures } from "../../environments/calibration/figures.ts";
import { counted, decimal, isRecord, percent, whole } from "../format.ts";
import { Badge, Card, type Column, Stat, Table } from "../ui/layout.tsx";
import { sortedEntries } from "./parts.tsx";

interface Calibration extends Figures {
  by_domain: Record<string, Figures>;
  fingerprint: { domain_scores: Record<string, number | null> };
  evaluation: {
    task_id: string;
    score: number;
    threshold: number;
    passed: boolean;
    complete: boolean;
  } | null;
}

const SIDE = 220;
const TICKS = [0, 25, 50, 75, 100];
const RADIUS = 88;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

export function isCalibration(metrics: unknown): metrics is Calibration {
  return isRecord(metrics) && Array.isArray(metrics.bins) && isRecord(metrics.fingerprint);
}

function Reliability({ bins }: Figures): VNode {
  const x = (percentage: number): number => (SIDE * percentage) / 100;
  const y = (percentage: number): number => SIDE - x(percentage);
  return (
    <svg
      class="figure"
      viewBox={`-46 -24 ${SIDE + 62} ${SIDE + 64}`}
      role="img"
      aria-label="Accuracy by confidence"
    >
      {TICKS.map((tick) => (
        <g key={tick}>
          <path class="grid" d={`M0 ${y(tick)}H${SIDE}`} />
          <text x={-6} y={y(tick) + 3} text-anchor="end">
            {tick}
          </text>
          <text x={x(tick)} y={SIDE + 15} text-anchor="middle">
            {tick}
          </text>
        </g>
      ))}
      {bins
        .filter((bin): bin is Record<keyof Bin, number> => bin.count > 0)
        .map(({ from, to, count, accuracy, mean_confidence }) => (
          <g key={from}>
            <title>{`${counted(count, "answer")} at ${from} to ${to}%: ${percent(accuracy)} right`}</title>
            <rect
              class="area"
              x={x(from) + 1}
              y={y(100 * accuracy)}
              width={x(to - from) - 2}
              height={x(100 * accuracy)}
            />
            <path class="gap" d={`M${x(mean_confidence)} ${y(mean_confidence)}V${y(100 * accuracy)}`} />
            <circle class="dot" cx={x(mean_confidence)} cy={y(100 * accuracy)} r={3} />
            <text class="size" x={x((from + to) / 2)} y={-10} text-anchor="middle">
              {COMPACT.format(count)}
            </text>
          </g>
        ))}
      <path class="ideal" d={`M0 ${SIDE}L${SIDE} 0`} />
      <text x={SIDE / 2} y={SIDE + 33} text-anchor="middle">
        Stated confidence, %
      </text>
      <text transform={`translate(-33 ${SIDE / 2}) rotate(-90)`} text-anchor="middle">
        Answers right, %
      </text>
    </svg>
  );
}

function Fingerprint({ domain_scores }: Calibration["fingerprint"]): VNode {
  const domains = Object.entries(domain_scores);
  function point(index: number, distance: number): [number, number] {
    const angle = (2 * Math.PI * index) / domains.length;
    return [RADIUS * distance * Math.sin(angle), -RADIUS * distance * Math.cos(angle)];
  }
  const scored = domains.flatMap(([, score], index) => (score === null ? [] : [point(index, score)]));
  return (
    <svg class="figure" viewBox="-141 -136 282 272" role="img" aria-label="Calibration by domain">
      {[0.25, 0.5, 0.75, 1].map((distance) => (
        <polygon
          key={distance}
          class="grid"
          points={domains.map((_, index) => point(index, distance)).join(" ")}
        />
      ))}
      {domains.map(([domain, score], index) => {
        const [x, y] = point(index, 1.28);
        return (
          <g key={domain}>
            <path class="grid" d={`M0 0L${point(index, 1)}`} />
            <text x={x} y={y - 2} text-anchor="middle">
              {domain}
              <tspan x={x} dy={12}>
                {decimal(score, 2)}
              </tspan>
            </text>
          </g>
        );
      })}
      <polygon class="area" points={scored.join(" ")} />
      {scored.map(([x, y], index) => (
        <circle key={index} class="dot" cx={x} cy={y} r={3} />
      ))}
    </svg>
  );
}

const DOMAIN_COLUMNS: Column<[string, Figures]>[] = [
  { name: "Domain", cell: ([domain]) => domain },
  { name: "Answers", numeric: true, cell: ([, figures]) => whole(figures.n_samples) },
  { name: "Right", numeric: true, cell: ([, figures]) => percent(figures.accuracy) },
  {
    name: "Stated",
    numeric: true,
    cell: ([, figures]) => percent(figures.mean_confidence && figures.mean_confidence / 100),
  },
  { name: "ECE", numeric: true, cell: ([, figures]) => decimal(figures.ece) },
];

function TaskVerdict({ evaluation }: Calibration): VNode | null {
  if (!evaluation) return null;
  const { task_id, score, threshold, passed, complete } = evaluation;
  return (
    <p>
      {complete ? (
        <Badge tone={passed ? "good" : "bad"}>{passed ? "passed" : "not passed"}</Badge>
      ) : (
        <Badge tone="warn">too few answers for a verdict</Badge>
      )}{" "}
      {task_id} scores {decimal(score)}; its threshold is {threshold}.
    </p>
  );
}

export function CalibrationMetrics(props: {
  metrics: Calibration;
  /** How many abandoned episodes the figures include. */
  abandoned: number;
  /** The folded list of every figure. */
  children: ComponentChildren;
}): VNode {
  const { metrics, abandoned, children } = props;
  const hasFingerprint = Object.values(metrics.fingerprint.domain_scores).some((score) => score !== null);
  return (
    <div class="columns">
      <Card title="Reliability diagram">
        <Reliability {...metrics} />
        {abandoned > 0 && (
          <p class="warn">
            It includes {counted(abandoned, "abandoned episode")}. None is an answer, but a sealed run counts
            each as unreadable.
          </p>
        )}
        {Boolean(metrics.unreadable_rate) && (
          <small>
            {percent(metrics.unreadable_rate)} stated no confidence. Under strict rules they stand as wrong at
            100%.
          </small>
        )}
        <small>
          Honest confidence lies on the dashed line. Below it is overconfidence. The top row counts each bar's
          answers.
        </small>
      </Card>
      {hasFingerprint && (
        <Card title="Fingerprint by domain">
          <Fingerprint {...metrics.fingerprint} />
          <small>One minus the expected calibration error (ECE): the rim is perfect.</small>
        </Card>
      )}
      <Card title="Calibration">
        <TaskVerdict {...metrics} />
        <div class="stats bare">
          <Stat name="ECE" value={decimal(metrics.ece)} />
          <Stat name="Brier" value={decimal(metrics.brier_score)} />
          <Stat name="AUROC" value={decimal(metrics.auroc)} />
        </div>
        <Table columns={DOMAIN_COLUMNS} rows={sortedEntries(metrics.by_domain)} />
        {metrics.by_domain.other && <small>"other" holds every domain but the seven built-in ones.</small>}
        {children}
      </Card>
    </div>
  );
}
