use ghsim_git::{Objects, Oid};

#[derive(Debug, Default)]
pub struct Submodule {
    pub name: String,
    pub path: String,
    pub url: String,
    pub branch: Option<String>,
    /// None if the tree lacks what `.gitmodules` names.
    pub commit: Option<Oid>,
}

/// What the `.gitmodules` of a commit lists.
pub fn submodules(objects: &Objects, commit: Oid) -> Vec<Submodule> {
    let text = objects.file_at(commit, ".gitmodules").map(|bytes| String::from_utf8_lossy(bytes));
    let entry_at = |path| objects.entry_at(objects.commit(commit).ok()?.tree, path).ok()?;
    let mut modules = Vec::<Submodule>::new();
    for line in text.as_deref().unwrap_or_default().lines().map(str::trim) {
        if let Some(name) = line.strip_prefix("[submodule") {
            modules.push(Submodule {
                name: name.trim_matches([' ', '"', ']']).into(),
                ..Submodule::default()
            });
        } else if let (Some(module), Some((key, value))) =
            (modules.last_mut(), line.split_once('='))
        {
            let value = value.trim_matches([' ', '\t', '"']);
            match key.trim() {
                "path" => {
                    (module.path, module.commit) =
                        (value.into(), entry_at(value).map(|entry| entry.oid))
                }
                "url" => module.url = value.into(),
                "branch" => module.branch = Some(value.into()),
                _ => {}
            }
        }
    }
    modules
}
