import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { RunSummary } from "../../client/index.ts";
import { decimal, whole } from "../format.ts";
import { useAddress } from "../navigation.ts";
import { Chips } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import { nameOf } from "./parts.tsx";

/** A canvas cannot follow the style sheet, so these read well on both themes. */
const COLOURS = ["#14a08c", "#d9772b"];
const AXIS: uPlot.Axis = {
  stroke: "#7a8490",
  grid: { stroke: "#7a849026", width: 1 },
  ticks: { show: false },
  font: "12px system-ui, sans-serif",
};
const EPISODE_TICKS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((tick) => [tick, 2 * tick, 5 * tick]);
const HEIGHT = 260;
const MIN_PADDING = 0.25;
/** The interval of fewer episodes spans most of the scale, and would hide the curve. */
const FEWEST_FOR_BAND = 16;
/** Column 0 holds the episode numbers. Then each run has its mean, its upper bound and its lower bound. */
const COLUMNS_PER_RUN = 3;
const MEASURES = ["Return", "Score"] as const;
type Measure = (typeof MEASURES)[number];

function columnsOf({ curve }: RunSummary, measure: Measure): uPlot.AlignedData {
  const means = curve.map((point) => (measure === "Score" ? point.mean_score : point.mean_return));
  const bounds = curve.map(({ count, ci95, return_ci95 }) =>
    count < FEWEST_FOR_BAND ? null : measure === "Score" ? ci95 : return_ci95,
  );
  return [
    curve.map(({ first }) => first),
    means,
    bounds.map((pair) => pair?.[1] ?? null),
    bounds.map((pair) => pair?.[0] ?? null),
  ];
}

/** A wide interval would flatten the curve, so it may run off the chart. */
function rangeOfMeans({ data }: uPlot, lowest: number, highest: number): uPlot.Range.MinMax {
  const means = data
    .flatMap((column, index) => (index % COLUMNS_PER_RUN === 1 ? [...column] : []))
    .filter((mean) => mean != null);
  if (means.length === 0) return [0, 1];
  const [low, high] = [Math.min(...means), Math.max(...means)];
  const padding = Math.max(MIN_PADDING, (high - low) / 2);
  return uPlot.rangeNum(Math.max(lowest, low - padding), Math.min(highest, high + padding), 0.05, true);
}

/** How many episodes the points of each run stand for, without repeats. */
function spansOf(runs: RunSummary[]): number[] {
  return [...new Set(runs.flatMap(({ curve: [point] }) => (point ? [point.last - point.first + 1] : [])))];
}

/** The episodes that a point stands for, numbered as in the list of episodes. */
function episodesAt(first: number | null, [span = 1, ...others]: number[]): string {
  if (first === null) return "–";
  if (others.length > 0) return `from #${first}`;
  return span === 1 ? `#${first}` : `#${first} to #${first + span - 1}`;
}

function optionsFor(names: string[], spans: number[], measure: Measure, width: number): uPlot.Options {
  const value = (_chart: uPlot, figure: number | null): string => decimal(figure);
  const bound: uPlot.Series = { class: "bound", width: 0, points: { show: false } };
  return {
    width,
    height: HEIGHT,
    scales: { x: { time: false }, y: { range: measure === "Score" ? [0, 1.02] : rangeOfMeans } },
    axes: [
      { ...AXIS, size: 30, incrs: EPISODE_TICKS },
      { ...AXIS, size: 44 },
    ],
    cursor: { drag: { x: false }, y: false },
    series: [
      { label: "Episode", value: (_chart, first) => episodesAt(first, spans) },
      ...names.flatMap((label, index) => [
        { label, value, stroke: COLOURS[index], width: 2, points: { size: 4, fill: COLOURS[index] } },
        bound,
        bound,
      ]),
    ],
    bands: names.map((_name, index) => ({
      series: [COLUMNS_PER_RUN * index + 2, COLUMNS_PER_RUN * index + 3],
      fill: `${COLOURS[index]}2e`,
    })),
  };
}

function Plot({ runs, measure }: { runs: RunSummary[]; measure: Measure }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot | undefined>(undefined);
  const names = runs.map((run, index) => (runs.length > 1 ? `${"AB"[index]}: ` : "") + nameOf(run));
  const spans = spansOf(runs);
  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const plot = new uPlot(optionsFor(names, spans, measure, element.clientWidth), [], element);
    const resizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizing.observe(element);
    chart.current = plot;
    return () => {
      resizing.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify([names, spans]), measure]);
  useLayoutEffect(() => chart.current?.setData(uPlot.join(runs.map((run) => columnsOf(run, measure)))));
  return <div class="plot" ref={frame} role="img" aria-label={`${measure} by episode`} />;
}

export function Curve({ runs }: { runs: RunSummary[] }): VNode {
  const [measure, setMeasure] = useAddress("measure", MEASURES);
  const spans = spansOf(runs);
  const widest = Math.max(...spans);
  return (
    <Card
      title="Reward curve"
      aside={<Chips look="tabs" label="Measure" options={MEASURES} value={measure} onChange={setMeasure} />}
    >
      <Plot runs={runs} measure={measure} />
      <small>
        {widest > 1
          ? `Each point is the mean of ${spans.map(whole).join(" or ")} episodes. `
          : "Each point is one episode. "}
        {widest >= FEWEST_FOR_BAND
          ? "The band is its 95% interval."
          : `Points of ${FEWEST_FOR_BAND} or more get a 95% interval.`}
      </small>
    </Card>
  );
}
