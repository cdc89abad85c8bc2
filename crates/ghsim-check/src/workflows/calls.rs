//! Jobs against the reusable workflows that they call.

use ghsim_workflow::{Call, CallSecrets, Position, Reference, Template, Workflow};

use super::{Reading, lacks, output_read};
use crate::{Kind, finding::nearest_or};

/// Inputs or secrets, with what is wrong when one is unknown or missing.
type Sort = (&'static str, Kind, Kind);

const INPUTS: Sort = ("input", Kind::UsesUnknownInput, Kind::UsesMissingInput);
const SECRETS: Sort = ("secret", Kind::UsesUnknownSecret, Kind::UsesMissingSecret);

impl Reading<'_, '_> {
    pub(super) fn call(&mut self, caller: &Workflow, id: &str, call: &Call) {
        let uses = &call.uses;
        let Some(called) = self.resolve(uses, call.at, &[""], Workflow::parse) else { return };
        let Some(callable) = called.callable() else {
            let (message, fix) =
                (format!("`{uses}` is not reusable"), "give it `on: workflow_call`");
            let place = self.word(call.at);
            return self.report(Kind::UsesNotReusable, place, &uses.to_string(), message, fix);
        };
        let inputs = callable.inputs.iter().map(|input| (input.name.as_str(), input.required));
        self.compare(
            call,
            INPUTS,
            inputs.collect(),
            call.with.iter().flat_map(Template::keys).collect(),
        );
        let secrets = callable.secrets.iter().map(|(name, is)| (name.as_str(), *is)).collect();
        match &call.secrets {
            CallSecrets::Inherit => {}
            CallSecrets::None => self.compare(call, SECRETS, secrets, Vec::new()),
            CallSecrets::Named(passed) => {
                self.compare(call, SECRETS, secrets, passed.keys().collect())
            }
        }

        let passed_on = passed_on(caller);
        let reads = caller.jobs.iter().flat_map(|job| &job.references).map(|it| (it, "needs"));
        for (reference, context) in reads.chain(passed_on.iter().map(|it| (it, "jobs"))) {
            let declared = callable.outputs.iter().map(|(name, _)| name.as_str());
            if let Some(name) =
                output_read(reference, context, id).filter(|it| lacks(declared.clone(), it))
            {
                let fix = nearest_or(name, declared, "declare it under `on.workflow_call.outputs`");
                let message = format!("`{uses}` has no output `{name}`");
                self.report(Kind::UsesUnknownOutput, self.output(reference), name, message, fix);
            }
        }
    }

    fn compare(
        &mut self,
        call: &Call,
        (noun, unknown, missing): Sort,
        declared: Vec<(&str, bool)>,
        passed: Vec<(&str, Position)>,
    ) {
        let (uses, known) = (&call.uses, declared.iter().map(|(name, _)| *name));
        for (name, at) in passed.iter().filter(|(name, _)| lacks(known.clone(), name)) {
            let fix = nearest_or(name, known.clone(), "remove it");
            self.report(
                unknown,
                self.word(*at),
                name,
                format!("`{uses}` has no {noun} `{name}`"),
                fix,
            );
        }
        for (name, _) in declared.iter().filter(|(_, is_required)| *is_required) {
            if lacks(passed.iter().map(|(name, _)| *name), name) {
                let message = format!("`{uses}` requires the {noun} `{name}`");
                self.report(missing, self.word(call.at), name, message, "pass it");
            }
        }
    }
}

/// What the outputs of a workflow that is itself reusable read.
fn passed_on(workflow: &Workflow) -> Vec<Reference> {
    let outputs = workflow.callable().into_iter().flat_map(|callable| &callable.outputs);
    let reads = outputs.flat_map(|(_, value)| {
        pattern!(r"jobs\.[\w-]+\.outputs\.[\w-]+").find_iter(value.source()).map(|found| {
            Reference {
                at: value.at(),
                path: found.as_str().split('.').map(str::to_owned).collect(),
            }
        })
    });
    reads.collect()
}
