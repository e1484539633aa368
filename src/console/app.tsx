import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { LevelsPage } from "./compare/levels.tsx";
import { ComparePage } from "./compare/page.tsx";
import { EpisodePage, RunEpisodePage } from "./episode/page.tsx";
import { EvaluationsPage } from "./evaluations/list.tsx";
import { EvaluationPage } from "./evaluations/page.tsx";
import { NewEvaluationPage } from "./evaluations/start.tsx";
import { link, type Route, useRoute, wholeNumber } from "./navigation.ts";
import { BanksPage } from "./pages/banks.tsx";
import { EnvironmentPage } from "./pages/environment.tsx";
import { GalleryPage } from "./pages/gallery.tsx";
import { KeyPage } from "./pages/key.tsx";
import { LeaderboardPage } from "./pages/leaderboard.tsx";
import { RunsPage } from "./runs/list.tsx";
import { RunPage } from "./runs/page.tsx";
import { SessionContext, useKeyedSession } from "./session.ts";
import { Empty, Heading } from "./ui/layout.tsx";
import { Problem } from "./ui/states.tsx";
import { ThemeButton } from "./ui/theme.tsx";

const SECTIONS = [
  { name: "Environments", path: [], holds: ["", "envs", "episodes"] },
  { name: "Evaluations", path: ["evaluations"], holds: ["evaluations"], forAdmins: true },
  { name: "Runs", path: ["runs"], holds: ["runs", "compare", "levels"], forAdmins: true },
  { name: "Leaderboard", path: ["leaderboard"], holds: ["leaderboard"] },
  { name: "Banks", path: ["banks"], holds: ["banks"], forAdmins: true },
];

function Page({ path, query }: Route): VNode {
  const [error, reset] = useErrorBoundary();
  if (error) return <Problem error={error} retry={reset} />;
  const [, id = "", , last] = path;
  const number = wholeNumber(last);
  const pattern = path.map((segment, index) => (index % 2 === 0 ? segment : "*")).join("/");
  if (pattern === "") return <GalleryPage />;
  if (pattern === "envs/*") return <EnvironmentPage id={id} query={query} />;
  if (pattern === "episodes/*") return <EpisodePage id={id} query={query} />;
  if (pattern === "evaluations") return <EvaluationsPage />;
  if (pattern === "evaluations/*") return id === "new" ? <NewEvaluationPage /> : <EvaluationPage id={id} />;
  if (pattern === "runs") return <RunsPage />;
  if (pattern === "runs/*") return <RunPage id={id} />;
  if (pattern === "runs/*/episodes/*" && number !== undefined)
    return <RunEpisodePage runId={id} number={number} query={query} />;
  if (pattern === "compare") return <ComparePage />;
  if (pattern === "levels") return <LevelsPage />;
  if (pattern === "banks") return <BanksPage />;
  if (pattern === "leaderboard") return <LeaderboardPage />;
  if (pattern === "key") return <KeyPage />;
  return (
    <>
      <Heading title="No such page" />
      <Empty title="The console has nothing at this address">
        <a href={link([])}>See the environments</a>
      </Empty>
    </>
  );
}

export function App(): VNode {
  const route = useRoute();
  const [session, key] = useKeyedSession();
  const sections = SECTIONS.filter(({ forAdmins }) => !forAdmins || session.role !== "agent");
  const main = useRef<HTMLElement>(null);
  const address = link(route.path);
  const opened = useRef(address);
  useLayoutEffect(() => {
    if (opened.current === address) return;
    opened.current = address;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [address]);

  return (
    <SessionContext.Provider value={session}>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <a class="brand" href={link([])}>
          <img src={document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href} alt="" />
          Edge Gym
        </a>
        <nav aria-label="Sections">
          {sections.map(({ name, path, holds }) => (
            <a key={name} href={link(path)} aria-current={holds.includes(route.path[0] ?? "") && "page"}>
              {name}
            </a>
          ))}
          <a href="/docs">API</a>
        </nav>
        <div class="row">
          <a class="button quiet" href={link(["key"])}>
            {key ? "Key set" : "Key"}
          </a>
          <ThemeButton />
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <Page key={`${address} ${key}`} {...route} />
      </main>
    </SessionContext.Provider>
  );
}
