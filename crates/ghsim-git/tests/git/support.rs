use std::{fs, io::Write, process::Command};

use ghsim_git::{Commit, Edits, Objects, Oid, Signature};

/// Commits `files` on top of the first parent. `None` removes a file.
pub(crate) fn commit(
    objects: &mut Objects,
    parents: &[Oid],
    files: &[(&str, Option<&str>)],
) -> Oid {
    let edits: Edits = files
        .iter()
        .map(|(path, text)| {
            (path.to_string(), text.map(|text| objects.write_file(text.to_owned())))
        })
        .collect();
    let base = parents.first().map(|parent| objects.commit(*parent).unwrap().tree);
    let tree = objects.edit_tree(base, &edits).unwrap();
    let author = Signature {
        name: "Alice".into(),
        email: "alice@example.com".into(),
        seconds: 1_700_000_000 + objects.iter().len() as i64,
        offset_minutes: -90,
    };
    let (parents, committer) = (parents.to_vec(), author.clone());
    objects.write_commit(&Commit { tree, parents, author, committer, message: "Change\n".into() })
}

/// The same objects in a repository on disk.
pub(crate) struct RealGit(tempfile::TempDir);

impl RealGit {
    pub(crate) fn holding(objects: &Objects) -> Self {
        let git = Self(tempfile::tempdir().unwrap());
        git.run(&["init", "--bare", "--quiet"]).unwrap();
        for (oid, object) in objects.iter() {
            let name = oid.to_string();
            let folder = git.0.path().join("objects").join(&name[..2]);
            fs::create_dir_all(&folder).unwrap();
            let file = fs::File::create(folder.join(&name[2..])).unwrap();
            let mut loose = flate2::write::ZlibEncoder::new(file, flate2::Compression::none());
            write!(loose, "{} {}\0", object.kind, object.data.len()).unwrap();
            loose.write_all(&object.data).unwrap();
        }
        git
    }

    /// What the command prints, if it succeeds.
    pub(crate) fn run(&self, args: &[&str]) -> Option<String> {
        let output = Command::new("git")
            .args(args)
            .current_dir(self.0.path())
            .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
            .output()
            .unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }
}
