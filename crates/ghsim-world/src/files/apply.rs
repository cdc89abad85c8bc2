use std::collections::HashMap;

use ghsim_git::{Edits, Entry, Error, Mode, Objects, Oid};
use ghsim_yaml::{Diagnostic, Result, nearest_or};

use super::{Change, Edit, Files};

impl Files {
    /// The tree that these changes make of `base`.
    pub fn apply(&self, objects: &mut Objects, base: Option<Oid>) -> Result<Oid> {
        let mut tree = Tree { objects, base, edits: Edits::new(), folders: HashMap::new() };
        for edit in &self.edits {
            tree.edit(edit)?;
        }
        tree.objects.edit_tree(base, &tree.edits).map_err(|error| {
            let diagnostic = Diagnostic::new(error.to_string());
            let (Error::BadPath(path) | Error::FileAndFolder(path)) = &error else {
                return diagnostic;
            };
            let names_it = |edit: &&Edit| {
                edit.path.starts_with(path)
                    || matches!(&edit.change, Change::Rename(new) if new == path)
            };
            self.edits
                .iter()
                .rfind(names_it)
                .map_or(diagnostic, |edit| edit.place.error(error.to_string()))
        })
    }
}

/// A tree with edits that are not written yet.
struct Tree<'a> {
    objects: &'a mut Objects,
    base: Option<Oid>,
    edits: Edits,
    /// The folders of `base` that were looked into, so that each is parsed once.
    folders: HashMap<String, HashMap<String, Entry>>,
}

impl Tree<'_> {
    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let path = &edit.path;
        let old = self.entry(path);
        match &edit.change {
            Change::Set { content: Some(content), mode } => {
                let kept = old.map(|old| old.mode).filter(|mode| *mode == Mode::Executable);
                let file = self.objects.write_file(content.clone());
                let mode = mode.or(kept).unwrap_or(Mode::File);
                self.edits.insert(path.clone(), Some(Entry { mode, ..file }));
            }
            Change::Set { content: None, mode: None } if old.is_some() => {}
            Change::Set { content: None, mode } => {
                let old = old.filter(|old| old.mode != Mode::Tree);
                let old = old.ok_or_else(|| self.missing(edit, "change"))?;
                self.edits
                    .insert(path.clone(), Some(Entry { mode: mode.unwrap_or(old.mode), ..old }));
            }
            Change::Rename(new_path) => {
                let old = old.ok_or_else(|| self.missing(edit, "rename"))?;
                self.edits.insert(path.clone(), None);
                self.edits.insert(new_path.clone(), Some(old));
            }
            Change::Remove => {
                // `0` follows `/`, so the range is all that lies in the folder.
                let inside = self.edits.range(format!("{path}/")..format!("{path}0"));
                let inside: Vec<String> = inside.map(|(path, _)| path.clone()).collect();
                if old.is_none() && inside.is_empty() {
                    return Err(self.missing(edit, "remove"));
                }
                self.edits
                    .extend(inside.into_iter().chain([path.clone()]).map(|path| (path, None)));
            }
        }
        Ok(())
    }

    fn entry(&mut self, path: &str) -> Option<Entry> {
        if let Some(edited) = self.edits.get(path) {
            return *edited;
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (objects, base) = (&*self.objects, self.base?);
        let read = || objects.tree(objects.entry_at(base, folder).ok()??.oid).ok();
        let entries = self.folders.entry(folder.into());
        entries.or_insert_with(|| read().into_iter().flatten().collect()).get(name).copied()
    }

    fn missing(&self, edit: &Edit, verb: &str) -> Diagnostic {
        let stored = self.base.and_then(|base| self.objects.walk(base).ok()).unwrap_or_default();
        let known = stored.iter().map(|(path, _)| path).chain(self.edits.keys());
        let others = known.map(String::as_str).filter(|path| *path != edit.path);
        let cure = "write an empty file as `\"\"`, and put text that starts with `#` in quotes";
        let hint = nearest_or(&edit.path, others, cure);
        edit.place.error(format!("there is no file `{}` to {verb}", edit.path)).with_hint(hint)
    }
}
