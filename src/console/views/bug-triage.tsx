import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { summary, words } from "../format.ts";
import { Chips, ConfidenceSlider, Form } from "../ui/controls.tsx";
import { Badge, Card, type Column, Fold, Table } from "../ui/layout.tsx";
import type { Scene, View } from "./view.ts";

interface Developer {
  name: string;
  specialities: string[];
  components?: string[];
  workload?: number;
  away?: boolean;
}

interface Observation {
  task_id: string;
  bug_report: Record<"bug_id" | "logs" | "environment" | "reporter" | "created_at", string | null> & {
    title: string;
    description: string;
    metadata: Record<string, unknown>;
  };
  triage_policy: string;
  team: Developer[];
  available_developers: string[];
  open_bugs: { bug_id?: string; title: string }[];
  tracker_activity?: string;
  queue?: { position: number; length: number; board_is_current: boolean };
  grader_score: number | null;
  feedback: string;
}

const ASKED = new Map([
  ["task_1", ["bug_type"]],
  ["task_2", ["priority"]],
]);

const TEAM_COLUMNS: Column<Developer>[] = [
  {
    name: "Developer",
    cell: ({ name, away }) => (
      <>
        {name} {away && <Badge tone="warn">away</Badge>}
      </>
    ),
  },
  { name: "Specialities", cell: ({ specialities }) => specialities.map(words).join(", ") },
  { name: "Owns", cell: ({ components }) => components?.join(", ") },
  { name: "Workload", numeric: true, cell: ({ workload }) => workload },
];

function Decision({ current, act }: Scene<Observation>): VNode {
  const [labels, setLabels] = useState<Record<string, string>>({});
  const [confidence, setConfidence] = useState(70);
  const questions = [
    ["bug_type", "Type", ["crash", "ui", "performance", "security", "data_loss", "compatibility"]],
    ["priority", "Priority", ["low", "medium", "high", "critical"]],
    ["assigned_developer", "Developer", current.available_developers],
    [
      "suggested_action",
      "Next action",
      ["fix_immediately", "schedule_sprint", "needs_more_info", "wontfix", "duplicate"],
    ],
  ] as const;
  return (
    <Card title="Your triage">
      <Form submit="Submit the triage" onSubmit={() => act?.({ ...labels, confidence: confidence / 100 })}>
        {questions
          .filter(([field]) => ASKED.get(current.task_id)?.includes(field) ?? true)
          .map(([field, label, options]) => (
            <Chips
              key={field}
              label={label}
              options={options}
              value={labels[field]}
              onChange={(value: string) => setLabels({ ...labels, [field]: value })}
            />
          ))}
        <ConfidenceSlider value={confidence} onChange={setConfidence} />
      </Form>
    </Card>
  );
}

function ReportBody({ report }: { report: Observation["bug_report"] }): VNode {
  const { title: _title, description, logs, metadata, ...about } = report;
  const facts = [...Object.entries(about), ...Object.entries(metadata)].filter(([, value]) => value != null);
  return (
    <>
      <div class="row">
        {facts.map(([name, value], place) => (
          <Badge key={place}>
            <span class="muted">{words(name)}</span> {summary(value)}
          </Badge>
        ))}
      </div>
      <p class="prose">{description}</p>
      {logs && <pre>{logs}</pre>}
    </>
  );
}

/** The board is not shown again, so the earlier activity, reports and decisions must stay at hand. */
function History({ first, steps }: Scene<Observation>): VNode {
  const shown = [first, ...steps.map(({ observation }) => observation)];
  return (
    <Card title="Earlier in the queue">
      {steps.map(({ step, action }, index) => {
        const { bug_report, tracker_activity } = shown[index] as Observation;
        return (
          <Fold key={step} title={`Report ${step}: ${bug_report.title}`}>
            {tracker_activity && <pre>{tracker_activity}</pre>}
            <ReportBody report={bug_report} />
            <pre>{JSON.stringify(action)}</pre>
          </Fold>
        );
      })}
    </Card>
  );
}

function Show(scene: Scene<Observation>): VNode {
  const { bug_report, triage_policy, team, open_bugs, tracker_activity, queue, grader_score, feedback } =
    scene.current;
  const since = queue && !queue.board_is_current ? " at the start" : "";
  return (
    <>
      {tracker_activity && (
        <Card title="Tracker activity">
          <pre>{tracker_activity}</pre>
        </Card>
      )}
      <Card title={queue ? `Bug report ${queue.position} of ${queue.length}` : "Bug report"}>
        <h3 class="large">{bug_report.title}</h3>
        <ReportBody report={bug_report} />
      </Card>
      {scene.act && <Decision key={queue?.position} {...scene} />}
      {grader_score !== null && (
        <Card title="Feedback">
          <ul>
            {feedback.split(" | ").map((line, place) => (
              <li key={place}>{line}</li>
            ))}
          </ul>
        </Card>
      )}
      <Card title="What to go by">
        <Fold title="Triage policy" open={scene.act !== undefined}>
          <p class="prose">{triage_policy}</p>
        </Fold>
        <Fold title={`Team${since}`} open>
          <Table columns={TEAM_COLUMNS} rows={team} />
        </Fold>
        <Fold title={`Open bugs${since} (${open_bugs.length})`}>
          <ul>
            {open_bugs.map(({ bug_id, title: name }, place) => (
              <li key={place}>
                <code>{bug_id}</code> {name}
              </li>
            ))}
          </ul>
        </Fold>
      </Card>
      {queue && scene.steps.length > 0 && <History {...scene} />}
    </>
  );
}

export const bugTriage: View<Observation> = {
  Show,
  teaser: ({ bug_report }) => `${bug_report.title}\n\n${bug_report.description}`,
};
