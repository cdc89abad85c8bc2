//! Jobs against the reusable workflows that they call.

use ghsim_workflow::{Call, Callable, Mismatch, Uses, Workflow};
use ghsim_yaml::nearest_or;

use super::{Reading, lacks, output_read};
use crate::Kind;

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
        for mismatch in callable.mismatches(call) {
            self.mismatch(uses, callable, mismatch);
        }

        // A caller that is itself reusable may pass outputs on.
        let own = caller.callable().into_iter().flat_map(|own| &own.outputs);
        let passed_on: Vec<_> = own.flat_map(|(_, value)| value.references()).collect();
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

    fn mismatch(&mut self, uses: &Uses, callable: &Callable, mismatch: Mismatch) {
        let Mismatch { name, is_secret, is_missing, at } = mismatch;
        let (noun, unknown, missing, known): (_, _, _, Vec<_>) = if is_secret {
            let known = callable.secrets.iter().map(|(name, _)| name.as_str());
            ("secret", Kind::UsesUnknownSecret, Kind::UsesMissingSecret, known.collect())
        } else {
            let known = callable.inputs.iter().map(|input| input.name.as_str());
            ("input", Kind::UsesUnknownInput, Kind::UsesMissingInput, known.collect())
        };
        if is_missing {
            let message = format!("`{uses}` requires the {noun} `{name}`");
            self.report(missing, self.word(at), name, message, "pass it");
        } else {
            let message = format!("`{uses}` has no {noun} `{name}`");
            self.report(
                unknown,
                self.word(at),
                name,
                message,
                nearest_or(name, known, "remove it"),
            );
        }
    }
}
