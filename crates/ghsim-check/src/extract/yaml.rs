//! The scripts and strings of a workflow or an action.

use ghsim_yaml::Node;

use super::{Language, Scanner, WorkflowFile};
use crate::{Finding, Kind, text::Text};

impl Scanner<'_> {
    pub(super) fn yaml(&mut self) {
        let path = self.file.path();
        let is_action = path.file_stem().is_some_and(|stem| stem == "action");
        let root = match Node::parse(path, self.file.source().text()) {
            Ok(root) => root,
            Err(error) if is_action || crate::workflows::is_installed(path) => {
                let place = error.place().unwrap_or(&self.file).clone();
                let fix = error.hint().unwrap_or("mend the YAML");
                let finding = Finding::new(Kind::CannotCheck, place, "file", error.message(), fix);
                return self.found.findings.push(finding);
            }
            Err(_) => return,
        };
        let is_action = is_action && root.get("runs").is_some();
        if is_action || (root.get("on").is_some() && root.get("jobs").is_some()) {
            self.found.workflows.push(WorkflowFile { file: self.file.clone(), is_action });
            self.node(&root, "bash");
        }
    }

    fn node(&mut self, node: &Node, shell: &str) {
        let default = || node.get("defaults")?.get("run")?.get("shell");
        let on_windows = node.get("runs-on").and_then(Node::as_str);
        let on_windows = on_windows.is_some_and(|label| label.starts_with("windows"));
        let shell = node
            .get("shell")
            .or_else(default)
            .and_then(Node::as_str)
            .unwrap_or(if on_windows && shell == "bash" { "pwsh" } else { shell });
        for entry in node.entries() {
            if entry.value.as_str().is_none() {
                self.node(&entry.value, shell);
                continue;
            }
            let language = match entry.name() {
                "run" => shell.split_whitespace().next().and_then(Language::named),
                name if name.ends_with("prompt") => Some(Language::Markdown),
                _ => Some(Language::Graphql),
            };
            language.into_iter().for_each(|language| self.scalar(&entry.value, language));
        }
        node.as_list().into_iter().flatten().for_each(|item| self.node(item, shell));
        let uses = node.get("uses").and_then(Node::as_str).unwrap_or_default();
        if let Some(script) = node.get("with").and_then(|with| with.get("script"))
            && uses.contains("/github-script@")
        {
            self.scalar(script, Language::JavaScript);
        }
    }

    fn scalar(&mut self, node: &Node, language: Language) {
        self.scan(&Text::of_scalar(node).with_holes(pattern!(r"(?s)\$\{\{.*?\}\}")), language);
    }
}
