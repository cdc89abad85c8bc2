use ghsim_git::{FileStatus, Objects, Oid};

use crate::support::{RealGit, commit};

const POEM: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n";

#[test]
fn a_diff_is_what_git_prints() {
    let mut objects = Objects::default();
    let files = [("a/poem", Some(POEM)), ("a.txt", Some("a")), ("gone", Some("x\n"))];
    let old = commit(&mut objects, &[], &files);
    let edited = POEM.replace("two", "2");
    let files =
        [("a/poem", None), ("b/poem", Some(&*edited)), ("a.txt", Some("b\n")), ("gone", None)];
    let new = commit(&mut objects, &[old], &files);

    let diff = objects.diff(Some(old), new).unwrap();
    let git = RealGit::holding(&objects);
    let printed = git.run(&["diff", &old.to_string(), &new.to_string()]).unwrap();
    // libgit2 estimates similarity in a way of its own.
    let lines = |text: &str| {
        text.lines().filter(|l| !l.starts_with("similarity")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(lines(&diff.iter().map(|file| &*file.text).collect::<String>()), lines(&printed));
    assert_eq!(diff[1].status, FileStatus::Renamed { from: "a/poem".into() });
    assert_eq!(diff[2].hunks(), Some("@@ -1 +0,0 @@\n-x"));
    assert!(git.run(&["fsck", "--strict"]).is_some());
}

#[test]
fn an_edit_follows_a_rename_through_a_merge() {
    let mut objects = Objects::default();
    let base = commit(&mut objects, &[], &[("old", Some(POEM))]);
    let ours = commit(&mut objects, &[base], &[("old", None), ("new", Some(POEM))]);
    let edited = POEM.replace("ten", "10");
    let theirs = commit(&mut objects, &[base], &[("old", Some(&edited))]);

    let tree = objects.merge(ours, theirs).unwrap().tree().unwrap();
    let entry = objects.write_file(edited);
    assert_eq!(objects.walk(tree).unwrap(), [("new".to_owned(), entry)]);
}

#[test]
fn random_histories_merge_and_list_as_in_git() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut objects = Objects::default();
    let paths = ["a", "dir/b", "dir/deep/c"];
    let start = paths.map(|path| POEM.replace('\n', &format!(" in {path}\n")));
    let files: Vec<_> =
        paths.iter().zip(&start).map(|(path, text)| (*path, Some(&**text))).collect();
    let mut commits = vec![commit(&mut objects, &[], &files)];
    for round in 0..25 {
        let parent = commits[random.usize(..commits.len())];
        let path = paths[random.usize(..paths.len())];
        let old = String::from_utf8(objects.file_at(parent, path).unwrap().to_vec()).unwrap();
        let word = ["one", "five", "ten"][random.usize(..3)];
        let new = old.replace(word, &format!("{word} {round}"));
        commits.push(commit(&mut objects, &[parent], &[(path, Some(&new))]));
    }

    let git = RealGit::holding(&objects);
    let sha = |text: String| text.trim().parse::<Oid>().unwrap();
    for _ in 0..25 {
        let [a, b] = [(); 2].map(|()| commits[random.usize(..commits.len())]);
        let (a_name, b_name) = (a.to_string(), b.to_string());
        let merged = git.run(&["merge-tree", "--write-tree", &a_name, &b_name]).map(sha);
        assert_eq!(objects.merge(a, b).unwrap().tree(), merged);
        assert_eq!(
            objects.merge_base(a, b).unwrap(),
            git.run(&["merge-base", &a_name, &b_name]).map(sha)
        );
        let log: String =
            objects.log(a, &[b]).unwrap().iter().map(|(oid, _)| format!("{oid}\n")).collect();
        assert_eq!(Some(log), git.run(&["rev-list", &a_name, "--not", &b_name]));
    }
}
