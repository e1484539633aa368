import type { VNode } from "preact";
import type { ArchivedEpisode, FlippedItem, Result } from "../../client/index.ts";
import { ParsedAction, Reply } from "../episode/reply.tsx";
import { counted, decimal, signed, toneOf } from "../format.ts";
import { useLoad } from "../loading.ts";
import { link } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Badge } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { LazyFold, Value } from "../ui/value.tsx";

const SHOWN_STEPS = 20;

function shownIn({ metadata: { prompt, messages }, observation }: Result): unknown {
  return prompt ?? messages?.map(({ content }) => content).join("\n\n") ?? observation;
}

function Shown({ title, result, open }: { title: string; result: Result; open?: boolean }): VNode {
  const shown = shownIn(result);
  return (
    <LazyFold title={title} open={open}>
      {() => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a long prompt.
        <div class="shown" tabIndex={0}>
          <Value value={shown} />
        </div>
      )}
    </LazyFold>
  );
}

function Attempt(props: {
  runId: string;
  episode: ArchivedEpisode;
  series: number;
  showsStart: boolean;
}): VNode {
  const { runId, episode, series, showsStart } = props;
  const { number, status, score, passed, initial, steps = [] } = episode;
  return (
    <div class={`stack attempt series-${series}`}>
      <div class="card-head">
        <a href={link(["runs", runId, "episodes", number])}>
          Run {"AB"[series]}, episode #{number}
        </a>
        <Badge tone={passed ? "good" : "bad"}>
          {status === "finished" ? (passed ? "passed" : "not passed") : status}, {decimal(score)}
        </Badge>
      </div>
      {showsStart && initial && <Shown title="What it was shown" result={initial} />}
      {steps.slice(0, SHOWN_STEPS).map((step) => (
        <div key={step.step} class="stack step">
          <small>
            Step {step.step}, reward <b class={toneOf(step.reward)}>{signed(step.reward)}</b>
          </small>
          <Reply step={step} />
          <ParsedAction step={step} />
          <Shown title="What came back" result={step} />
        </div>
      ))}
      {steps.length > SHOWN_STEPS && (
        <small>Its page has {counted(steps.length - SHOWN_STEPS, "more step")}.</small>
      )}
    </div>
  );
}

/** What each run did with one item: the winner's best try, and the loser's worst. */
export function Attempts({ item, a, b }: { item: FlippedItem; a: string; b: string }): VNode {
  const { client } = useSession();
  const loading = useLoad(
    () => Promise.all([client.runEpisode(a, item.a.number), client.runEpisode(b, item.b.number)]),
    [],
  );
  return (
    <Loaded from={loading}>
      {(episodes) => {
        const starts = new Set(episodes.map(({ initial }) => JSON.stringify(initial && shownIn(initial))));
        const common = starts.size === 1 ? episodes[0].initial : undefined;
        return (
          <>
            <h3>Item {item.item_id}</h3>
            {common && <Shown title="What both were shown" result={common} open />}
            <div class="columns">
              {episodes.map((episode, series) => (
                <Attempt
                  key={series}
                  runId={series === 0 ? a : b}
                  episode={episode}
                  series={series}
                  showsStart={!common}
                />
              ))}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
