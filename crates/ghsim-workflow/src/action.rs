use crate::error::Problems;
use crate::tree::Tree;
use crate::{Condition, Error, Reference, Result, Step, Template, schema, shape, step, yaml};

/// A valid `action.yml`.
#[derive(Clone, Debug)]
pub struct Action {
    pub inputs: Vec<ActionInput>,
    pub outputs: Vec<ActionOutput>,
    pub runs: Runs,
    /// All that the action's expressions read.
    pub references: Vec<Reference>,
}

#[derive(Clone, Debug)]
pub struct ActionInput {
    pub name: String,
    /// GitHub's runner does not enforce this.
    pub required: bool,
    pub default: Option<Template<String>>,
    pub deprecation_message: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ActionOutput {
    pub name: String,
    /// Only a composite action has it.
    pub value: Option<Template<String>>,
}

#[derive(Clone, Debug)]
pub enum Runs {
    /// Of whichever version.
    Node {
        main: String,
        pre: Option<Box<Hook>>,
        post: Option<Box<Hook>>,
    },
    Composite(Vec<Step>),
    Docker,
}

/// What an action runs before or after the steps of a job.
#[derive(Clone, Debug)]
pub struct Hook {
    pub entry: String,
    pub condition: Condition,
}

impl Action {
    /// The names that its file may have, of which the first counts.
    pub const FILE_NAMES: [&str; 2] = ["action.yml", "action.yaml"];

    pub fn parse(text: &str) -> Result<Self> {
        let root = shape::read(yaml::parse(text)?, &schema::ACTION)?;
        let runs = root
            .get("runs")
            .ok_or_else(|| Error::new("Top level 'runs:' section is required").at(root.at))?;
        let inputs = root.entries_of("inputs").iter().map(|(name, input)| ActionInput {
            name: name.text().to_owned(),
            required: input.flag("required"),
            default: input.get("default").map(Template::new),
            deprecation_message: input.string("deprecationMessage"),
        });
        let outputs = root.entries_of("outputs").iter().map(|(name, output)| ActionOutput {
            name: name.text().to_owned(),
            value: output.get("value").map(Template::new),
        });
        Ok(Self {
            inputs: inputs.collect(),
            outputs: outputs.collect(),
            runs: read_runs(runs)?,
            references: root.references(),
        })
    }

    /// The input of that name, in any case.
    pub fn input(&self, name: &str) -> Option<&ActionInput> {
        self.inputs.iter().find(|input| input.name.eq_ignore_ascii_case(name))
    }
}

fn read_runs(runs: &Tree) -> Result<Runs> {
    let hook = |entry, condition| {
        runs.string(entry).map(|entry| {
            Box::new(Hook { entry, condition: Condition::exactly(runs.get(condition)) })
        })
    };
    let using = runs.get("using").unwrap_or(runs);
    match using.text().to_ascii_lowercase().as_str() {
        "composite" => {
            let mut problems = Problems::default();
            let steps = step::read_all(runs.items_of("steps"), &mut problems);
            problems.or(Runs::Composite(steps))
        }
        "docker" => Ok(Runs::Docker),
        "node12" | "node16" | "node20" | "node24" => Ok(Runs::Node {
            main: runs.string("main").unwrap_or_default(),
            pre: hook("pre", "pre-if"),
            post: hook("post", "post-if"),
        }),
        other => {
            let message = format!(
                "'using: {other}' is not supported, use 'docker', 'node12', 'node16', 'node20' or 'node24' instead."
            );
            Err(Error::new(message).at(using.at))
        }
    }
}
