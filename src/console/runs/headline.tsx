import type { VNode } from "preact";
import { claimed, dollars, tokens } from "../../client/figures.ts";
import type { RunSummary } from "../../client/index.ts";
import { decimal, interval, percent, whole } from "../format.ts";
import { useIsAdmin } from "../session.ts";
import { Button } from "../ui/controls.tsx";
import { Stat } from "../ui/layout.tsx";
import { type Filters, filtersForFigure, showEpisodes } from "./filter.ts";
import { scoreWithAbandoned } from "./parts.tsx";

/** Links a figure to its episodes. It is plain text if `to` is false, or if the key may not list episodes. */
export function EpisodesLink({ to, children }: { to: Filters | false; children: string }): VNode {
  return useIsAdmin() && to ? (
    <Button look="link" onClick={() => showEpisodes(to)}>
      {children}
    </Button>
  ) : (
    <span>{children}</span>
  );
}

function Replies({ run: { unreadable_share, cut_off_share } }: { run: RunSummary }): VNode {
  return (
    <>
      {unreadable_share !== null && (
        <div>
          <EpisodesLink
            to={unreadable_share > 0 && { unreadable: "true" }}
          >{`${percent(unreadable_share)} unreadable`}</EpisodesLink>
        </div>
      )}
      {cut_off_share !== null && (
        <EpisodesLink
          to={cut_off_share > 0 && { cut_off: "true" }}
        >{`${percent(cut_off_share)} cut off`}</EpisodesLink>
      )}
    </>
  );
}

export function Headline({ run }: { run: RunSummary }): VNode {
  const { usage, usage_claimed, judge_usage, abandoned, failed, pending } = run;
  const [k, chance] = Object.entries(run.pass_at_k).at(-1) ?? [];
  const planned = run.episodes === null ? "" : ` / ${whole(run.episodes)}`;
  const withAbandoned = scoreWithAbandoned(run);
  const notPassed = Math.round(run.count * (1 - (run.pass_rate ?? 1)));
  return (
    <div class="stats">
      <Stat
        name={withAbandoned === null ? "Mean score" : "Score of the finished"}
        value={decimal(run.mean_score)}
        note={run.ci95 && `95%: ${interval(run.ci95)}`}
      />
      {withAbandoned !== null && <Stat name="With the abandoned" value={decimal(withAbandoned)} />}
      <Stat
        name="Mean return"
        value={decimal(run.mean_return)}
        note={run.return_ci95 && `95%: ${interval(run.return_ci95)}`}
      />
      <Stat
        name="Passed"
        value={percent(run.pass_rate)}
        note={
          <>
            <EpisodesLink
              to={notPassed > 0 && filtersForFigure(run, { passed: "false", order: "lowest_score" })}
            >{`${whole(notPassed)} not passed`}</EpisodesLink>
            {Number(k) > 1 && <div>{`pass@${k} ${percent(chance)}`}</div>}
          </>
        }
      />
      <Stat
        name="Finished"
        value={whole(run.finished) + planned}
        note={
          <span class="row">
            {pending > 0 && <span>{whole(pending)} not yet ended</span>}
            {abandoned > 0 && (
              <EpisodesLink to={{ status: "abandoned" }}>{`${whole(abandoned)} abandoned`}</EpisodesLink>
            )}
            {failed > 0 && (
              <EpisodesLink to={{ status: "failed" }}>{`${whole(failed)} lost to faults`}</EpisodesLink>
            )}
          </span>
        }
      />
      {run.mean_turns !== null && (
        <Stat name="Replies an episode" value={decimal(run.mean_turns, 1)} note={<Replies run={run} />} />
      )}
      {(usage || judge_usage) && (
        <Stat
          name={claimed("Cost", usage_claimed)}
          value={dollars(usage)}
          note={
            <>
              {usage && <div>{tokens(usage)} tokens</div>}
              {judge_usage && `Judges: ${dollars(judge_usage)}, ${tokens(judge_usage)} tokens`}
            </>
          }
        />
      )}
    </div>
  );
}
