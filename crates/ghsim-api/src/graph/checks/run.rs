use ghsim_core::{
    Id, Number,
    actions::Step,
    checks::{Annotation, CheckRun},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};

use super::{conclusion, upper};
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
    views,
};

struct CheckRunNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    run: &'w CheckRun,
}

impl<'w> Graph<'w> {
    pub(super) fn check_run(self, repo: &'w Repo, run: &'w CheckRun) -> Value<'w> {
        CheckRunNode { graph: self, repo, run }.value()
    }
}

impl<'w> Node<'w> for CheckRunNode<'w> {
    fn type_name(&self) -> &'static str {
        "CheckRun"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, run } = *self;
        let job = repo.job(run.id).ok();
        Ok(match field.name() {
            "id" => Kind::CheckRun.id_in(repo.id, run.id).into(),
            "databaseId" => run.id.into(),
            "externalId" => views::external_id(repo, run).into(),
            "name" => run.name.as_str().into(),
            "status" => upper(run.progress),
            "conclusion" => conclusion(run.progress),
            "startedAt" => graph.time(run.started),
            "completedAt" => graph.time(run.completed),
            "title" => run.output.title.as_ref().into(),
            "summary" => run.output.summary.as_ref().into(),
            "text" => run.output.text.as_ref().into(),
            "annotations" => field
                .connection(&run.output.annotations, |(id, note)| self.annotation(*id, note))?,
            "steps" => {
                let number = field.arg::<Option<Number>>("number")?;
                let steps = job.into_iter().flat_map(|job| &job.steps);
                let steps = steps.filter(|step| number.is_none_or(|number| number == step.number));
                field.connection(steps, |step| self.step(step))?
            }
            "checkSuite" => graph.check_suite(repo, repo.suite(run.suite)?),
            "repository" => graph.repository(repo),
            "isRequired" => {
                let (repo, base) = graph.named_base(repo, field)?;
                repo.requires_check(base, &run.name, Some(run.app)).into()
            }
            "detailsUrl" => views::details_url(graph.world(), graph.site, repo, run).into(),
            "resourcePath" => views::check_run_path(repo, run).into(),
            "url" | "permalink" => {
                format!("{}{}", graph.site.web, views::check_run_path(repo, run)).into()
            }
            "deployment" | "pendingDeploymentRequest"
                if job.is_none_or(|job| job.environment.is_none()) =>
            {
                Value::Null
            }
            _ => field.unsupported()?,
        })
    }
}

impl<'w> CheckRunNode<'w> {
    fn annotation(&self, id: Id, note: &'w Annotation) -> Value<'w> {
        let at = |line: u32, column: Option<u32>| {
            Record::new("CheckAnnotationPosition").with("line", line).with("column", column)
        };
        let span = Record::new("CheckAnnotationSpan")
            .with("start", at(note.start_line, note.start_column))
            .with("end", at(note.end_line, note.end_column));
        Record::new("CheckAnnotation")
            .with("databaseId", id)
            .with("fullDatabaseId", id.to_string())
            .with("annotationLevel", upper(note.level))
            .with("blobUrl", views::blob_url(self.graph.site, self.repo, self.run.sha, note))
            .with("location", span)
            .with("path", &note.path)
            .with("title", note.title.as_ref())
            .with("message", &note.message)
            .with("rawDetails", note.raw_details.as_ref())
            .into()
    }

    fn step(&self, step: &'w Step) -> Value<'w> {
        Record::new("CheckStep")
            .with("externalId", Value::Null)
            .with("name", &step.name)
            .with("number", step.number)
            .with("status", upper(step.progress))
            .with("conclusion", conclusion(step.progress))
            .with("startedAt", self.graph.time(step.started))
            .with("completedAt", self.graph.time(step.completed))
            .with("secondsToCompletion", step.completed.map(|end| end.seconds_since(step.started)))
            .into()
    }
}
