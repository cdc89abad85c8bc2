//! Steps against their actions.

use std::path::Path;

use ghsim_workflow::{
    Action, Position, Reference, Runs, Step, StepKind, Strings, Template, Uses, Value,
};
use ghsim_yaml::nearest_or;

use super::{Reading, lacks, output_read};
use crate::Kind;

/// A step that uses an action.
struct Use<'a> {
    uses: &'a Uses,
    at: Position,
    with: Option<&'a Template<Strings>>,
    action: Action,
}

impl Reading<'_, '_> {
    pub(super) fn steps(&mut self, steps: &[Step], references: &[Reference]) {
        let mut checkouts = Vec::new();
        for step in steps {
            match &step.kind {
                StepKind::Parallel(steps) => self.steps(steps, references),
                // An image has no manifest to hold a step against.
                StepKind::Uses { action: Uses::Docker(_), .. } => {}
                StepKind::Uses { action: uses, at, with } => {
                    let uses = &within_project(uses, &checkouts);
                    checkouts.extend(with.as_ref().and_then(|with| own_checkout(uses, with)));
                    let Some(action) = self.resolve(uses, *at, &Action::FILE_NAMES, Action::parse)
                    else {
                        continue;
                    };
                    let used = Use { uses, at: *at, with: with.as_ref(), action };
                    self.inputs(&used);
                    let id = step.id.as_deref().unwrap_or_default();
                    for reference in references {
                        if let Some(name) = output_read(reference, "steps", id) {
                            self.step_output(&used, reference, name);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn inputs(&mut self, used: &Use) {
        let Use { uses, action, with, .. } = used;
        let passed: Vec<_> = with.iter().flat_map(|with| with.keys()).collect();
        let is_docker = matches!(action.runs, Runs::Docker);
        for (name, at) in passed.iter().copied() {
            match action.input(name).map(|input| &input.deprecation_message) {
                None if is_docker && ["args", "entrypoint"].contains(&name) => {}
                None => {
                    let known = action.inputs.iter().map(|input| input.name.as_str());
                    let (message, fix) = (
                        format!("`{uses}` has no input `{name}`"),
                        nearest_or(name, known, "remove it"),
                    );
                    self.report(Kind::UsesUnknownInput, self.word(at), name, message, fix);
                }
                Some(Some(advice)) => {
                    let message = format!("the input `{name}` of `{uses}` is deprecated");
                    let fix = format!("replace it. The action says: {}", advice.trim());
                    self.report(Kind::UsesDeprecatedInput, self.word(at), name, message, fix);
                }
                Some(None) => {}
            }
        }
        let is_computed = with.is_some_and(Template::is_expression);
        for input in action.inputs.iter().filter(|it| it.required && it.default.is_none()) {
            let name = &input.name;
            if !is_computed && lacks(passed.iter().map(|(name, _)| *name), name) {
                let (message, fix) =
                    (format!("`{uses}` requires the input `{name}`"), "pass it under `with`");
                self.report(Kind::UsesMissingInput, self.word(used.at), name, message, fix);
            }
        }
    }

    /// Only a composite action must declare what it sets.
    fn step_output(&mut self, used: &Use, reference: &Reference, name: &str) {
        let Use { uses, action, .. } = used;
        let declared = action.outputs.iter().map(|output| output.name.as_str());
        if !lacks(declared.clone(), name) {
            return;
        }
        let may_be_set = match &action.runs {
            Runs::Composite(_) => false,
            _ if self.is_named_in_inputs(used, name) => return,
            Runs::Docker => action.outputs.is_empty(),
            Runs::Node { main, .. } => {
                let code =
                    self.resolver.read(self.file.path(), uses, &[main.trim_start_matches("./")]);
                let code = code.unwrap_or_default();
                let set = pattern!(r#"setOutput\)?\(\s*["'`]([\w-]+)"#).captures_iter(&code);
                if set.into_iter().any(|found| found[1].eq_ignore_ascii_case(name)) {
                    return;
                }
                let sets_any = pattern!("setOutput|GITHUB_OUTPUT").is_match(&code);
                action.input("script").is_some() || action.outputs.is_empty() && sets_any
            }
        };
        let place = self.output(reference);
        if may_be_set {
            let message = format!("`{uses}` does not declare `{name}`, but may set it as it runs");
            self.report(Kind::NotChecked, place, name, message, "expect its value in a scenario");
        } else {
            let fix = nearest_or(name, declared, "read an output that its action.yml declares");
            let message = format!("`{uses}` has no output `{name}`");
            self.report(Kind::UsesUnknownOutput, place, name, message, fix);
        }
    }

    /// Some actions set the outputs that a script or a filter of the step's own names.
    fn is_named_in_inputs(&self, used: &Use, name: &str) -> bool {
        let Some(at) = used.with.map(Template::at) else { return false };
        let text = &self.file.source().text()[self.offset(at)..];
        let is_inside = |line: &&str| {
            line.trim().is_empty() || line.len() - line.trim_start().len() >= at.column - 1
        };
        let mut lines = text.lines().take(1).chain(text.lines().skip(1).take_while(is_inside));
        let forms = [format!("'{name}'"), format!("\"{name}\""), format!("  {name}:")];
        let is_key = used.with.iter().flat_map(|with| with.keys()).any(|(key, _)| key == name);
        !is_key && lines.any(|line| forms.iter().any(|form| line.contains(form)))
    }
}

/// The folder into which a step checks out the very commit that the workflow is of.
fn own_checkout(uses: &Uses, with: &Template<Strings>) -> Option<String> {
    let is_own = uses.to_string().starts_with("actions/checkout@")
        && with.keys().all(|(name, _)| name != "repository" && name != "ref");
    let inputs = with.evaluate(&Value::Null).ok().filter(|_| is_own)?;
    Some(inputs.get("path")?.trim_start_matches("./").trim_end_matches('/').to_owned())
}

/// A local action in such a folder is the project's own.
fn within_project(uses: &Uses, checkouts: &[String]) -> Uses {
    let Uses::Local(path) = uses else { return uses.clone() };
    let inside = checkouts.iter().find_map(|folder| Path::new(path).strip_prefix(folder).ok());
    inside.map_or_else(|| uses.clone(), |rest| Uses::Local(rest.to_string_lossy().into()))
}
