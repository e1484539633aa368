import type { VNode } from "preact";
import { useDraft } from "../episode/drafts.ts";
import { MoveForm } from "../episode/move-form.tsx";
import { summary, words } from "../format.ts";
import { Chips, ConfidenceSlider } from "../ui/controls.tsx";
import { Badge, Card, type Column, Fold, Table } from "../ui/layout.tsx";
import { Preformatted } from "../ui/value.tsx";
import type { Triage } from "./types.ts";
import type { Mark, PlayedScene, Scene, View } from "./view.ts";

type Observation = Triage.Observation;
type Labels = Partial<Record<Triage.Label, string>>;

const LABEL_NAMES: Record<Triage.Label, string> = {
  bug_type: "Type",
  priority: "Priority",
  assigned_developer: "Developer",
  suggested_action: "Next action",
};
/** The other tasks grade every label. */
const ASKED = new Map<string, Triage.Label[]>([
  ["task_1", ["bug_type"]],
  ["task_2", ["priority"]],
]);
const QUEUE_MISTAKE = /^(Report \d+): (.+)/;

const TEAM_COLUMNS: Column<Triage.Developer>[] = [
  {
    name: "Developer",
    cell: ({ name, away }) => (
      <>
        {name} {away && <Badge tone="warn">away</Badge>}
      </>
    ),
  },
  { name: "Specialities", wraps: true, cell: ({ specialities }) => specialities.map(words).join(", ") },
  { name: "Owns", wraps: true, cell: ({ components }) => components?.join(", ") },
  { name: "Workload", numeric: true, cell: ({ workload }) => workload },
];

function Controls({ current, play }: PlayedScene<Observation>): VNode {
  const [labels, setLabels] = useDraft<Labels>(`labels at ${current.step_number}`, {});
  const [confidence, setConfidence] = useDraft("confidence", 70);
  const asked = ASKED.get(current.task_id) ?? (Object.keys(LABEL_NAMES) as Triage.Label[]);
  const unchosen = asked.filter((label) => !labels[label]).map((label) => LABEL_NAMES[label].toLowerCase());
  return (
    <Card title="Your triage">
      <MoveForm
        final
        submit="Submit the triage"
        missing={unchosen.length > 0 && `Still to choose: ${unchosen.join(", ")}.`}
        onSend={() => play.act({ ...labels, confidence: confidence / 100 })}
      >
        {asked.map((label) => (
          <Chips
            key={label}
            label={LABEL_NAMES[label]}
            options={label === "assigned_developer" ? current.available_developers : play.choices(label)}
            value={labels[label]}
            onChange={(value) => setLabels({ ...labels, [label]: value })}
          />
        ))}
        <ConfidenceSlider value={confidence} onChange={setConfidence} />
      </MoveForm>
    </Card>
  );
}

function ReportBody({ report }: { report: Triage.Report }): VNode {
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
      {logs && <pre class="whole">{logs}</pre>}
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
            {tracker_activity && <pre class="whole">{tracker_activity}</pre>}
            <ReportBody report={bug_report} />
            <pre class="whole">{JSON.stringify(action)}</pre>
          </Fold>
        );
      })}
    </Card>
  );
}

function Show(scene: Scene<Observation>): VNode {
  const { bug_report, triage_policy, team, open_bugs, tracker_activity, queue } = scene.current;
  const since = queue && !queue.board_is_current ? " at the start" : "";
  return (
    <>
      {tracker_activity && (
        <Card title="Tracker activity">
          <Preformatted text={tracker_activity} />
        </Card>
      )}
      <Card title={queue ? `Bug report ${queue.position} of ${queue.length}` : "Bug report"}>
        <h3 class="large">{bug_report.title}</h3>
        <ReportBody report={bug_report} />
      </Card>
      <Card title={`Open bugs${since}`}>
        {open_bugs.length === 0 && <p class="muted">None.</p>}
        <ul class="bugs">
          {open_bugs.map(({ bug_id, title }, index) => (
            <li key={index}>
              <code>{bug_id}</code> {title}
            </li>
          ))}
        </ul>
      </Card>
      <Card title={`Team${since}`}>
        <Table columns={TEAM_COLUMNS} rows={team} />
      </Card>
      <Card title="Triage policy">
        <Fold title="The rules that the labels follow" open={scene.play !== undefined}>
          <p class="prose">{triage_policy}</p>
        </Fold>
      </Card>
      {queue && scene.steps.length > 0 && <History {...scene} />}
    </>
  );
}

/** A single report's labels are all in the rubric. */
function marks({ feedback }: Observation): Mark[] {
  return feedback.split(" | ").flatMap((line) => {
    const [, subject, detail] = QUEUE_MISTAKE.exec(line) ?? [];
    return subject ? [{ tone: "bad", verdict: "Wrong", subject, detail }] : [];
  });
}

export const bugTriage: View<Observation> = {
  Show,
  Controls,
  marks,
  teaser: ({ bug_report }) => `${bug_report.title}\n\n${bug_report.description}`,
};
