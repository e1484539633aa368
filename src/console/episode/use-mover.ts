// Every move made in the console goes through here. Each names the step that it was made at, so the server refuses
// one that would land on an episode that has moved on.
import { useEffect, useRef, useState } from "preact/hooks";
import type { GymClient } from "../../client/index.ts";
import { counted } from "../format.ts";
import { useSession } from "../session.ts";
import { statusOf } from "../ui/states.tsx";
import type { Step } from "./source.ts";

interface Target {
  env: string;
  episode_id: string;
  /** The latest step that the page knows of. */
  step_count: number;
}

interface Listeners {
  onStart(): void;
  onStep(step: Step): void;
  /** No move is under way any longer, whether or not the last one failed. */
  onIdle(): void;
}

type Move = { action: unknown } | { policy: string; toTheEnd: boolean };

export interface Mover {
  /** `mayQueue` is for a move that does not depend on the reply to the one before, such as another flag. */
  act(action: unknown, options?: { mayQueue?: boolean }): void;
  letPolicy(policy: string, toTheEnd: boolean): void;
  /** Set while a policy plays to the end. */
  stopPolicy?(): void;
  /** The actions that have not been answered yet. */
  pending: unknown[];
  busy: boolean;
  /** Why a move was not made. */
  error?: Error;
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

async function send(client: GymClient, target: Target, action: unknown, at_step: number): Promise<Step> {
  const { env, episode_id } = target;
  try {
    return { ...(await client.step(env, episode_id, action, { at_step })), action };
  } catch (error) {
    // The step may have been taken all the same: by this request if its reply was lost, or by an earlier try.
    const read = await client.trajectory(episode_id, { offset: at_step, limit: 1 }).catch(() => undefined);
    const taken = read?.steps[0];
    if (taken && isSame(taken.action, action)) return taken;
    throw error;
  }
}

function explained(error: Error, unsent: number): Error {
  const advice = new Map([
    [0, "The move may have arrived. Make it again: it counts only once."],
    [409, "The episode has moved on elsewhere, so this move was not made."],
  ]).get(statusOf(error) ?? -1);
  const dropped = unsent > 0 && `Not sent either: ${counted(unsent, "later move")}.`;
  error.message = [advice, error.message, dropped].filter(Boolean).join(" ");
  return error;
}

export function useMover(target: Target, listeners: Listeners): Mover {
  const { client } = useSession();
  const queue = useRef<Move[]>([]).current;
  const [state, setState] = useState<{ error?: Error; unansweredAt?: number }>({});
  const redraw = (): void => setState((before) => ({ ...before }));

  function stopPolicy(): void {
    for (const move of queue) if ("policy" in move) move.toTheEnd = false;
    redraw();
  }
  useEffect(() => stopPolicy, []);

  async function drain(): Promise<void> {
    let at = target.step_count;
    listeners.onStart();
    try {
      for (let move = queue[0]; move; move = queue[0]) {
        const action = "policy" in move ? await client.suggest(target.episode_id, move.policy) : move.action;
        const step = await send(client, target, action, at);
        at = step.step;
        if (step.done || !("policy" in move && move.toTheEnd)) queue.shift();
        listeners.onStep(step);
        const late = step.done ? queue.splice(0).length : 0;
        if (late > 0)
          setState({ error: new Error(`The episode ended, so ${counted(late, "move")} came too late.`) });
      }
    } catch (error) {
      const unsent = queue.splice(0).length - 1;
      const unansweredAt = statusOf(error) === 0 && unsent === 0 ? at : undefined;
      setState({ error: explained(error as Error, unsent), unansweredAt });
    }
    redraw();
    listeners.onIdle();
  }

  function enqueue(move: Move, mayQueue = false): void {
    if (queue.some((waiting) => isSame(waiting, move))) return;
    if (queue.length > 0 && !(mayQueue && queue.every((waiting) => "action" in waiting))) {
      setState({ error: new Error("The move before was still on its way, so this one was not sent.") });
      return;
    }
    setState({});
    if (queue.push(move) === 1) drain();
  }

  return {
    act: (action, options) => enqueue({ action }, options?.mayQueue),
    letPolicy: (policy, toTheEnd) => enqueue({ policy, toTheEnd }),
    stopPolicy: queue.some((move) => "policy" in move && move.toTheEnd) ? stopPolicy : undefined,
    pending: queue.flatMap((move) => ("action" in move ? [move.action] : [])),
    busy: queue.length > 0,
    // Once a move without a reply shows up as taken, the advice to make it again would be wrong.
    error: target.step_count > (state.unansweredAt ?? Infinity) ? undefined : state.error,
  };
}
