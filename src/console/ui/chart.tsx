import type { ComponentChildren, VNode } from "preact";

export interface Axis {
  name: string;
  ticks: number[];
  labelOf(tick: number): string;
  /** Where a value lies along the axis, from 0 to 1. */
  shareOf(value: number): number;
}

/** Positions are percentages, so a chart fills any width while its text keeps its size. */
export function across(axis: Axis, value: number): string {
  return `${100 * axis.shareOf(value)}%`;
}

export function up(axis: Axis, value: number): string {
  return `${100 - 100 * axis.shareOf(value)}%`;
}

export function Chart({ x, y, children }: { x: Axis; y: Axis; children: ComponentChildren }): VNode {
  return (
    <div class="chart">
      <svg role="img" aria-label={`${y.name} against ${x.name.toLowerCase()}`}>
        {y.ticks.map((tick) => (
          <g key={tick}>
            <line class="grid" x1="0" x2="100%" y1={up(y, tick)} y2={up(y, tick)} />
            <text x={-8} y={up(y, tick)} dy={4} text-anchor="end">
              {y.labelOf(tick)}
            </text>
          </g>
        ))}
        {x.ticks.map((tick) => (
          <text key={tick} x={across(x, tick)} y="100%" dy={18} text-anchor="middle">
            {x.labelOf(tick)}
          </text>
        ))}
        <text x="50%" y="100%" dy={38} text-anchor="middle">
          {x.name}
        </text>
        <svg y="50%" overflow="visible" aria-hidden="true">
          <text transform="rotate(-90)" y={-44} text-anchor="middle">
            {y.name}
          </text>
        </svg>
        {children}
      </svg>
    </div>
  );
}
