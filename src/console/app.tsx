import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { EpisodePage, RunEpisodePage } from "./episode/page.tsx";
import { link, type Place, usePlace, wholeNumber } from "./navigation.ts";
import { EnvironmentPage } from "./pages/environment.tsx";
import { GalleryPage } from "./pages/gallery.tsx";
import { KeyPage } from "./pages/key.tsx";
import { LeaderboardPage } from "./pages/leaderboard.tsx";
import { ComparePage } from "./runs/compare.tsx";
import { RunsPage } from "./runs/list.tsx";
import { RunPage } from "./runs/page.tsx";
import { clientWith, type Session, SessionContext, storedKey, storeKey } from "./session.ts";
import { Empty, Heading } from "./ui/layout.tsx";
import { Problem } from "./ui/states.tsx";
import { ThemeButton } from "./ui/theme.tsx";

const SECTIONS = [
  { name: "Environments", path: [], holds: ["", "envs", "episodes"] },
  { name: "Runs", path: ["runs"], holds: ["runs", "compare"] },
  { name: "Leaderboard", path: ["leaderboard"], holds: ["leaderboard"] },
];

function Page({ path, query }: Place): VNode {
  const [error, reset] = useErrorBoundary();
  if (error) return <Problem error={error} retry={reset} />;
  const [, id = "", , last] = path;
  const number = wholeNumber(last);
  const pattern = path.map((segment, place) => (place % 2 === 0 ? segment : "*")).join("/");
  if (pattern === "") return <GalleryPage />;
  if (pattern === "envs/*") return <EnvironmentPage id={id} query={query} />;
  if (pattern === "episodes/*") return <EpisodePage id={id} query={query} />;
  if (pattern === "runs") return <RunsPage query={query} />;
  if (pattern === "runs/*") return <RunPage id={id} query={query} />;
  if (pattern === "runs/*/episodes/*" && number !== undefined)
    return <RunEpisodePage runId={id} number={number} query={query} />;
  if (pattern === "compare") return <ComparePage query={query} />;
  if (pattern === "leaderboard") return <LeaderboardPage query={query} />;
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
  const place = usePlace();
  const [key, setKey] = useState(storedKey);
  const session = useMemo<Session>(
    () => ({
      client: clientWith(key),
      hasKey: key !== "",
      setKey(next, remember) {
        storeKey(next, remember);
        setKey(next);
      },
    }),
    [key],
  );
  const main = useRef<HTMLElement>(null);
  const address = link(place.path);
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
          {SECTIONS.map(({ name, path, holds }) => (
            <a key={name} href={link(path)} aria-current={holds.includes(place.path[0] ?? "") && "page"}>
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
        <Page key={`${address} ${key}`} {...place} />
      </main>
    </SessionContext.Provider>
  );
}
