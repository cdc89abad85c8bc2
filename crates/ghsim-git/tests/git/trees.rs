use ghsim_git::{Commit, Edits, Error, Objects};

use crate::support::commit;

#[test]
fn paths_that_git_cannot_check_out_are_refused() {
    let mut objects = Objects::default();
    let file = Some(objects.write_file("x"));
    for path in ["", "/a", "a//b", "../a", "a/./b", ".git/config", "a/.GIT/b"] {
        let result = objects.edit_tree(None, &Edits::from([(path.to_owned(), file)]));
        assert!(matches!(result, Err(Error::BadPath(_))), "{path}");
    }
    let clash = Edits::from([("a".to_owned(), file), ("a/b".to_owned(), file)]);
    assert!(matches!(objects.edit_tree(None, &clash), Err(Error::FileAndFolder(_))));
}

#[test]
fn a_file_and_a_folder_can_swap_places() {
    let mut objects = Objects::default();
    let file = commit(&mut objects, &[], &[("a", Some("x"))]);
    let folder = commit(&mut objects, &[file], &[("a", None), ("a/b", Some("y"))]);
    let back = commit(&mut objects, &[folder], &[("a", Some("x")), ("a/b", None)]);
    assert_eq!(objects.file_at(folder, "a/b").unwrap(), "y");
    assert_eq!(objects.commit(back).unwrap().tree, objects.commit(file).unwrap().tree);
}

#[test]
fn a_copy_diverges_and_survives_storage() {
    let mut objects = Objects::default();
    let first = commit(&mut objects, &[], &[("a", Some("x"))]);
    let mut copy = objects.clone();
    let second = commit(&mut copy, &[first], &[("a", Some("y"))]);
    assert!(objects.get(second).is_none());

    let stored: Objects = serde_json::from_str(&serde_json::to_string(&copy).unwrap()).unwrap();
    assert_eq!(stored.find_prefix(&second.short()), Some(second));
    assert_eq!(stored.commit(second).unwrap(), copy.commit(second).unwrap());
}

#[test]
fn one_file_at_so_many_places_that_it_would_fill_the_memory_is_not_compared() {
    let mut objects = Objects::default();
    let file = Some(objects.write_file(vec![b'x'; 1 << 20]));
    let edits: Edits = (0..1025).map(|name| (name.to_string(), file)).collect();
    let first = commit(&mut objects, &[], &[]);
    let (tree, first) = (objects.edit_tree(None, &edits).unwrap(), objects.commit(first).unwrap());
    let huge = objects.write_commit(&Commit { tree, ..first });
    assert!(matches!(objects.diff(None, huge), Err(Error::TooMuchContent(1))));
}
