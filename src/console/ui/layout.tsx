import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);
}

export function Heading(props: Titled & { above?: ComponentChildren; actions?: ComponentChildren }): VNode {
  useTitle(`${props.title} · Edge Gym`);
  return (
    <div class="heading">
      <div>
        {props.above && <p class="crumbs">{props.above}</p>}
        <h1>{props.title}</h1>
        {props.children && <div class="row muted">{props.children}</div>}
      </div>
      {props.actions && <div class="row">{props.actions}</div>}
    </div>
  );
}

export function Card({ title, aside, children }: Titled & { aside?: ComponentChildren }): VNode {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {aside && <div class="row">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

export function Fold({ title, open, children }: Titled & { open?: boolean }): VNode {
  return (
    <details class="fold" open={open}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

export function Empty({ title, children }: Titled): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Badge({ tone = "", children }: { tone?: string; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Stat(props: { name: string; value: string; note?: ComponentChildren }): VNode {
  return (
    <dl class="stat">
      <dt>{props.name}</dt>
      <dd class="value">{props.value}</dd>
      {props.note && <dd class="muted">{props.note}</dd>}
    </dl>
  );
}

export interface Column<Row> {
  name: string;
  cell(row: Row): ComponentChildren;
  numeric?: boolean;
  /** Its cells are shown whole, on several lines if need be. */
  wraps?: boolean;
}

export function Table<Row>({ columns, rows }: { columns: Column<Row>[]; rows: readonly Row[] }): VNode {
  const classOf = ({ numeric, wraps }: Column<Row>): string | undefined =>
    numeric ? "numeric" : wraps ? "wraps" : undefined;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table.
    <div class="scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" class={classOf(column)}>
                {column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, line) => (
            <tr key={line}>
              {columns.map((column, index) => (
                <td key={index} class={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
