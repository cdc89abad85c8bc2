//! Short `.gitignore` templates, under the names that GitHub gives its own.

use crate::{Error, Result};

/// By name, with the patterns parted by spaces.
const TEMPLATES: [(&str, &str); 16] = [
    ("C", "*.o *.a *.so *.dll *.exe *.out"),
    ("C++", "*.o *.a *.so *.dll *.exe *.out"),
    ("Dart", ".dart_tool/ build/"),
    ("Elixir", "/_build /deps *.beam"),
    ("Go", "*.exe *.test *.out go.work .env"),
    ("Gradle", ".gradle build/"),
    ("Haskell", "dist-newstyle/ .stack-work/ *.hi *.o"),
    ("Java", "*.class *.jar *.war *.log"),
    ("Kotlin", "*.class *.jar *.log .kotlin/"),
    ("Maven", "target/"),
    ("Node", "node_modules/ dist coverage *.log .env"),
    ("Python", "__pycache__/ *.py[cod] *.egg-info/ build/ dist/ .venv .env"),
    ("Ruby", "*.gem /.bundle/ /coverage/ /vendor/bundle"),
    ("Rust", "target debug"),
    ("Swift", ".build/ xcuserdata/"),
    ("Terraform", ".terraform/ *.tfstate *.tfstate.* *.tfvars"),
];

pub fn ignore_templates() -> impl Iterator<Item = &'static str> {
    TEMPLATES.iter().map(|(name, _)| *name)
}

/// GitHub has many more, so a name that is not here may well be right.
pub fn ignore_template(name: &str) -> Result<String> {
    let found = TEMPLATES.iter().find(|(known, _)| *known == name);
    let (_, patterns) =
        found.ok_or_else(|| Error::unsupported(format_args!("the gitignore template `{name}`")))?;
    Ok(patterns.replace(' ', "\n") + "\n")
}
