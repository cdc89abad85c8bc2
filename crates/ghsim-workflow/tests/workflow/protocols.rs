use ghsim_workflow::{Command, CommandReader, Masker, parse_env_file};

#[test]
fn commands_are_unescaped() {
    let read = |line| CommandReader::default().read(line);
    let Some(Command::Annotate(note)) =
        read("  ::error file=a%2Cb.rs,line=3,col=2,title=T%3A::one%0Atwo::%250A")
    else {
        unreachable!()
    };
    assert_eq!(
        (note.file.as_deref(), note.title.as_deref(), note.line, note.column),
        (Some("a,b.rs"), Some("T:"), Some(3), Some(2))
    );
    assert_eq!(note.message, "one\ntwo::%0A");
    assert_eq!(
        read("x ##[set-output name=a;]b"),
        Some(Command::SetOutput { name: "a".into(), value: "b".into() })
    );
    assert!(matches!(read("::save-state::b"), Some(Command::Invalid(_))));
    assert_eq!((read("::unknown::x"), read("say ::debug::x")), (None, None));
}

#[test]
fn commands_stop_until_the_token_is_printed() {
    let mut reader = CommandReader::default();
    let commands = ["::stop-commands::t0k", "::endgroup::", "::t0k::", "::endgroup::"]
        .map(|line| reader.read(line));
    assert_eq!(
        commands,
        [Some(Command::StopCommands), None, Some(Command::ResumeCommands), Some(Command::EndGroup)]
    );
}

#[test]
fn environment_files_take_heredocs() {
    let pairs = parse_env_file("a=1<<2\n\nb<<E=F\nx\n\ny\nE=F\nc<<E\nE").unwrap();
    assert_eq!(
        pairs,
        [("a", "1<<2"), ("b", "x\n\ny"), ("c", "")]
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
    );
    assert_eq!(parse_env_file("a=1\noops\n").unwrap_err().to_string(), "Invalid format 'oops'");
    assert_eq!(
        parse_env_file("a<<E\nxE\n").unwrap_err().to_string(),
        "Invalid value. Matching delimiter not found 'E'"
    );
}

#[test]
fn secrets_are_masked_by_line_and_when_encoded() {
    let mut masker = Masker::default();
    for secret in ["p@ss \"word\"", "first-line\n  second-line\n", "line-up", " "] {
        masker.add(secret);
    }
    assert_eq!(masker.mask(r#"p%40ss%20%22word%22 p@ss \"word\" cEBzcyAid29yZCI="#), "*** *** ***");
    assert_eq!(masker.mask("é second-line-up!"), "é ***!");
}
