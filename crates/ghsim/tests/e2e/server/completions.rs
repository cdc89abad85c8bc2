use crate::support::Folder;

#[test]
fn bash_completes_commands_and_flags() {
    let script = r#"source <(ghsim completions bash)
        try() { COMP_WORDS=(ghsim "$@"); COMP_CWORD=$#; _ghsim ghsim "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[*]}"; }
        try ser; try test --sha; try world bu"#;
    assert_eq!(Folder::new().sh(script).ok().trim(), "serve\n--shard\nbuild");
}

#[test]
fn other_shells_get_a_script_and_an_unknown_one_the_list() {
    let folder = Folder::new();
    for shell in ["zsh", "fish"] {
        assert!(folder.sh(&format!("ghsim completions {shell}")).ok().contains("shard"));
    }
    folder.sh("ghsim completions csh").exits(2).says("zsh");
}
