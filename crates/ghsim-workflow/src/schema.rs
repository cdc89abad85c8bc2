//! The keys of workflow and action files, and the contexts that each may use.
//! See <https://docs.github.com/actions/reference/workflows-and-actions/contexts#context-availability>.

use crate::expression::Scope;
use crate::permissions;
use crate::shape::Shape::{
    self, Any, Bool, Condition, In, List, Name, Nullable, Number, OneOf, OneOrMany, Open, Pick,
    Record, Scalar, Shorthand, Text, Verbatim,
};
use crate::tree::{Kind, Tree};

const RUN: Scope = Scope::of("github inputs vars");
const NEEDS: Scope = Scope::of("github inputs vars needs");
const JOB: Scope = Scope::of("github inputs vars needs strategy matrix");
const JOB_AND_SECRETS: Scope = Scope::of("github inputs vars needs strategy matrix secrets");
const RUNNER_WITHOUT_SECRETS: Scope =
    Scope::of("github inputs vars needs strategy matrix steps job runner env");
const RUNNER: Scope =
    Scope::of("github inputs vars needs strategy matrix steps job runner env secrets");
const STEP: Scope = RUNNER.with_hash_files();
const COMPOSITE: Scope =
    Scope::of("github inputs strategy matrix steps job runner env").with_hash_files();

const STRINGS: Shape = Open(&[], &Text);
const NAMES: Shape = OneOrMany(&Name);

pub(crate) const WORKFLOW: Shape = Record(
    &[
        ("name", Verbatim),
        ("description", Verbatim),
        ("run-name", In(RUN, &Text)),
        ("on", Pick(|on| if matches!(on.kind, Kind::Map(_)) { &EVENTS } else { &NAMES })),
        ("permissions", permissions::SHAPE),
        ("env", In(Scope::of("github inputs vars secrets"), &STRINGS)),
        ("defaults", Record(&[("run", RUN_DEFAULTS)], &[])),
        ("concurrency", In(RUN, &CONCURRENCY)),
        ("jobs", Open(&[], &Pick(job))),
    ],
    &["on", "jobs"],
);

const EVENTS: Shape = Open(
    &[
        ("schedule", List(&Record(&[("cron", Name), ("timezone", Name)], &["cron"]))),
        (
            "workflow_dispatch",
            Nullable(&Open(&[("inputs", Nullable(&Open(&[], &Nullable(&DISPATCH_INPUT))))], &Any)),
        ),
        ("workflow_call", Nullable(&WORKFLOW_CALL)),
    ],
    &Nullable(&FILTERS),
);

/// GitHub passes over a filter that an event does not have.
const FILTERS: Shape = Open(
    &[
        ("types", Nullable(&NAMES)),
        ("workflows", NAMES),
        ("branches", Nullable(&NAMES)),
        ("branches-ignore", Nullable(&NAMES)),
        ("tags", Nullable(&NAMES)),
        ("tags-ignore", Nullable(&NAMES)),
        ("paths", Nullable(&NAMES)),
        ("paths-ignore", Nullable(&NAMES)),
    ],
    &Any,
);

const DISPATCH_INPUT: Shape = Record(
    &[
        ("description", Text),
        ("type", OneOf(&["string", "boolean", "number", "choice", "environment"])),
        ("required", Bool),
        ("default", Scalar),
        ("options", List(&Text)),
    ],
    &[],
);

const CALL_INPUT: Shape = Record(
    &[
        ("description", Text),
        ("type", OneOf(&["string", "boolean", "number"])),
        ("required", Bool),
        ("default", In(RUN, &Scalar)),
    ],
    &["type"],
);

const WORKFLOW_CALL: Shape = Record(
    &[
        ("inputs", Open(&[], &CALL_INPUT)),
        (
            "secrets",
            Open(&[], &Nullable(&Record(&[("description", Text), ("required", Bool)], &[]))),
        ),
        (
            "outputs",
            Open(
                &[],
                &Record(
                    &[
                        ("description", Text),
                        ("value", In(Scope::of("github inputs vars jobs"), &Text)),
                    ],
                    &["value"],
                ),
            ),
        ),
    ],
    &[],
);

const RUN_DEFAULTS: Shape = Record(&[("shell", Name), ("working-directory", Name)], &[]);

const CONCURRENCY: Shape = Shorthand(
    "group",
    &Record(
        &[("group", Text), ("cancel-in-progress", Bool), ("queue", OneOf(&["single", "max"]))],
        &["group"],
    ),
);

const JOB_IF: Shape = In(NEEDS.with_job_status(), &Condition);
const COMBINATIONS: Shape = List(&Open(&[], &Any));
const MATRIX: Shape = Open(&[("include", COMBINATIONS), ("exclude", COMBINATIONS)], &List(&Any));
const STRATEGY: Shape =
    In(NEEDS, &Record(&[("fail-fast", Bool), ("max-parallel", Number), ("matrix", MATRIX)], &[]));

fn job(job: &Tree) -> &'static Shape {
    let deciding = job
        .entries()
        .iter()
        .map(|(key, _)| key.text())
        .find(|key| matches!(*key, "uses" | "runs-on" | "steps"));
    if deciding == Some("uses") { &CALL_JOB } else { &STEPS_JOB }
}

const CALL_JOB: Shape = Record(
    &[
        ("name", In(JOB, &Text)),
        ("needs", NAMES),
        ("if", JOB_IF),
        ("permissions", permissions::SHAPE),
        ("concurrency", In(JOB, &CONCURRENCY)),
        ("strategy", STRATEGY),
        ("uses", Name),
        ("with", Open(&[], &In(JOB, &Scalar))),
        (
            "secrets",
            Pick(|secrets| {
                if matches!(secrets.kind, Kind::Map(_)) {
                    &CALL_SECRETS
                } else {
                    &OneOf(&["inherit"])
                }
            }),
        ),
    ],
    &[],
);

const CALL_SECRETS: Shape = Open(&[], &In(JOB_AND_SECRETS, &Text));

const STEPS_JOB: Shape = Record(
    &[
        ("name", In(JOB, &Text)),
        ("needs", NAMES),
        ("if", JOB_IF),
        ("permissions", permissions::SHAPE),
        ("concurrency", In(JOB, &CONCURRENCY)),
        ("strategy", STRATEGY),
        (
            "runs-on",
            In(JOB, &Shorthand("labels", &Record(&[("group", Name), ("labels", NAMES)], &[]))),
        ),
        ("timeout-minutes", In(JOB, &Number)),
        ("cancel-timeout-minutes", In(JOB, &Number)),
        ("continue-on-error", In(JOB, &Bool)),
        ("container", In(JOB, &CONTAINER)),
        ("services", In(JOB, &Open(&[], &SERVICE))),
        (
            "snapshot",
            Shorthand(
                "image-name",
                &Record(
                    &[("image-name", Name), ("version", Name), ("if", In(JOB, &Condition))],
                    &["image-name"],
                ),
            ),
        ),
        ("env", In(JOB_AND_SECRETS, &STRINGS)),
        ("environment", In(JOB, &ENVIRONMENT)),
        ("outputs", Open(&[], &In(RUNNER, &Text))),
        (
            "defaults",
            Record(
                &[(
                    "run",
                    In(Scope::of("github inputs vars needs strategy matrix env"), &RUN_DEFAULTS),
                )],
                &[],
            ),
        ),
        ("steps", STEPS),
    ],
    &["runs-on"],
);

const ENVIRONMENT: Shape = Shorthand(
    "name",
    &Record(
        &[("name", Text), ("url", In(RUNNER_WITHOUT_SECRETS, &Text)), ("deployment", Bool)],
        &["name"],
    ),
);

const CONTAINER_FIELDS: [(&str, Shape); 8] = [
    ("image", Text),
    ("options", Text),
    ("env", Open(&[], &In(RUNNER, &Text))),
    ("ports", List(&Name)),
    ("volumes", List(&Name)),
    (
        "credentials",
        In(
            Scope::of("github inputs vars needs strategy matrix env secrets"),
            &Record(&[("username", Text), ("password", Text)], &[]),
        ),
    ),
    // Only a service has these two.
    ("entrypoint", Text),
    ("command", Text),
];
const CONTAINER: Shape = Shorthand("image", &Record(CONTAINER_FIELDS.split_at(6).0, &["image"]));
const SERVICE: Shape = Shorthand("image", &Record(&CONTAINER_FIELDS, &["image"]));

/// The keys of a `run` or `uses` step, whose expressions have this scope, and the keys of that kind alone.
macro_rules! step {
    ($scope:expr, $if_scope:expr, $required:expr, $($field:expr),+) => {
        Record(
            &[
                ("id", Name),
                ("name", In($scope, &Text)),
                ("if", In($if_scope.with_hash_files().with_step_status(), &Condition)),
                ("continue-on-error", In($scope, &Bool)),
                ("env", In($scope, &STRINGS)),
                $($field),+
            ],
            &$required,
        )
    };
}

const STEPS: Shape = List(&Pick(workflow_step));
const RUN_STEP: Shape = step!(
    STEP,
    RUNNER_WITHOUT_SECRETS,
    ["run"],
    ("run", In(STEP, &Text)),
    ("shell", Name),
    ("working-directory", In(STEP, &Text)),
    ("timeout-minutes", In(STEP, &Number)),
    ("background", Bool)
);
const USES_STEP: Shape = step!(
    STEP,
    RUNNER_WITHOUT_SECRETS,
    ["uses"],
    ("uses", Name),
    ("with", In(STEP, &STRINGS)),
    ("timeout-minutes", In(STEP, &Number)),
    ("background", Bool)
);
const CONTROL_STEP: Shape = Record(
    &[
        ("id", Name),
        ("name", In(STEP, &Text)),
        ("continue-on-error", In(STEP, &Bool)),
        ("wait", NAMES),
        ("wait-all", Nullable(&Bool)),
        ("cancel", Name),
    ],
    &[],
);
const PARALLEL_STEP: Shape = Record(&[("parallel", STEPS)], &[]);

/// The first key that belongs to one kind of step decides, and the keys of other kinds are then unexpected.
fn workflow_step(step: &Tree) -> &'static Shape {
    let kind = step.entries().iter().find_map(|(key, _)| match key.text() {
        "run" | "shell" | "working-directory" => Some(&RUN_STEP),
        "uses" | "with" => Some(&USES_STEP),
        "wait" | "wait-all" | "cancel" => Some(&CONTROL_STEP),
        "parallel" => Some(&PARALLEL_STEP),
        _ => None,
    });
    kind.unwrap_or(&RUN_STEP)
}

pub(crate) const ACTION: Shape = Open(
    &[
        ("name", Text),
        ("description", Text),
        (
            "inputs",
            Nullable(&Open(&[], &Nullable(&Open(&[("default", In(INPUT_DEFAULT, &Text))], &Any)))),
        ),
        (
            "outputs",
            Nullable(&Open(&[], &Nullable(&Open(&[("value", In(COMPOSITE, &Text))], &Any)))),
        ),
        ("runs", Pick(action_runs)),
    ],
    &Any,
);

const INPUT_DEFAULT: Scope = Scope::of("github strategy matrix job runner").with_hash_files();
const HOOK_IF: Shape = In(RUNNER_WITHOUT_SECRETS.with_hash_files().with_step_status(), &Condition);

const NODE_RUNS: Shape = Record(
    &[
        ("using", Name),
        ("main", Name),
        ("pre", Name),
        ("pre-if", HOOK_IF),
        ("post", Name),
        ("post-if", HOOK_IF),
    ],
    &["using", "main"],
);

const DOCKER_RUNS: Shape = Record(
    &[
        ("using", Name),
        ("image", Name),
        ("entrypoint", Name),
        ("args", In(COMPOSITE, &List(&Text))),
        ("env", In(COMPOSITE, &STRINGS)),
        ("pre-entrypoint", Name),
        ("pre-if", HOOK_IF),
        ("post-entrypoint", Name),
        ("post-if", HOOK_IF),
    ],
    &["image"],
);

const COMPOSITE_RUN_STEP: Shape = step!(
    COMPOSITE,
    COMPOSITE,
    ["run", "shell"],
    ("run", In(COMPOSITE, &Text)),
    ("shell", In(COMPOSITE, &Text)),
    ("working-directory", In(COMPOSITE, &Text))
);
const COMPOSITE_USES_STEP: Shape =
    step!(COMPOSITE, COMPOSITE, ["uses"], ("uses", Name), ("with", In(COMPOSITE, &STRINGS)));
const COMPOSITE_STEP: Shape =
    Pick(
        |step| if step.get("uses").is_some() { &COMPOSITE_USES_STEP } else { &COMPOSITE_RUN_STEP },
    );
const COMPOSITE_RUNS: Shape =
    Record(&[("using", Name), ("steps", List(&COMPOSITE_STEP))], &["steps"]);

fn action_runs(runs: &Tree) -> &'static Shape {
    match runs.string("using").unwrap_or_default().to_ascii_lowercase().as_str() {
        "composite" => &COMPOSITE_RUNS,
        "docker" => &DOCKER_RUNS,
        _ => &NODE_RUNS,
    }
}
