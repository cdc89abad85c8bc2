use crate::error::Problems;
use crate::tree::Tree;
use crate::{
    Condition, Error, Position, Reference, Result, Step, Strings, Template, schema, shape, step,
    yaml,
};

/// A valid `action.yml`.
#[derive(Clone, Debug)]
pub struct Action {
    pub name: Option<String>,
    pub inputs: Vec<ActionInput>,
    pub outputs: Vec<ActionOutput>,
    pub runs: Runs,
    /// All that the action's expressions read.
    pub references: Vec<Reference>,
}

#[derive(Clone, Debug)]
pub struct ActionInput {
    pub name: String,
    pub at: Position,
    /// GitHub's runner does not enforce this.
    pub required: bool,
    pub default: Option<Template<String>>,
    pub deprecation_message: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ActionOutput {
    pub name: String,
    pub at: Position,
    /// Only a composite action has it.
    pub value: Option<Template<String>>,
}

#[derive(Clone, Debug)]
pub enum Runs {
    Node {
        version: u32,
        main: String,
        pre: Option<Hook>,
        post: Option<Hook>,
    },
    Composite(Vec<Step>),
    Docker {
        image: String,
        entrypoint: Option<String>,
        args: Option<Template<Vec<String>>>,
        env: Option<Template<Strings>>,
        pre: Option<Hook>,
        post: Option<Hook>,
    },
}

/// What an action runs before or after the steps of a job.
#[derive(Clone, Debug)]
pub struct Hook {
    pub entry: String,
    pub condition: Condition,
}

impl Action {
    pub fn parse(text: &str) -> Result<Self> {
        let root = shape::read(yaml::parse(text)?, &schema::ACTION)?;
        let runs = root
            .get("runs")
            .ok_or_else(|| Error::new("Top level 'runs:' section is required").at(root.at))?;
        let inputs = root.entries_of("inputs").iter().map(|(name, input)| ActionInput {
            name: name.text().to_owned(),
            at: name.at,
            required: input.flag("required"),
            default: input.get("default").map(Template::new),
            deprecation_message: input.string("deprecationMessage"),
        });
        let outputs = root.entries_of("outputs").iter().map(|(name, output)| ActionOutput {
            name: name.text().to_owned(),
            at: name.at,
            value: output.get("value").map(Template::new),
        });
        Ok(Self {
            name: root.string("name"),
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
        runs.string(entry)
            .map(|entry| Hook { entry, condition: Condition::exactly(runs.get(condition)) })
    };
    let using = runs.get("using").unwrap_or(runs);
    let version = match using.text().to_ascii_lowercase().as_str() {
        "composite" => {
            let mut problems = Problems::default();
            let steps = step::read_all(runs.items_of("steps"), &mut problems);
            return problems.or(Runs::Composite(steps));
        }
        "docker" => {
            return Ok(Runs::Docker {
                image: runs.string("image").unwrap_or_default(),
                entrypoint: runs.string("entrypoint"),
                args: runs.get("args").map(Template::new),
                env: runs.get("env").map(Template::new),
                pre: hook("pre-entrypoint", "pre-if"),
                post: hook("post-entrypoint", "post-if"),
            });
        }
        "node12" => 12,
        "node16" => 16,
        "node20" => 20,
        "node24" => 24,
        other => {
            let message = format!(
                "'using: {other}' is not supported, use 'docker', 'node12', 'node16', 'node20' or 'node24' instead."
            );
            return Err(Error::new(message).at(using.at));
        }
    };
    Ok(Runs::Node {
        version,
        main: runs.string("main").unwrap_or_default(),
        pre: hook("pre", "pre-if"),
        post: hook("post", "post-if"),
    })
}
