use crate::support::{app, load, refusal, with_repo};

fn created(spelling: &str) -> String {
    let seed = load(&with_repo(&format!("issues: [{{created: '{spelling}'}}]")));
    seed.world.clock.report(app(&seed).issue(1).unwrap().post.created).to_string()
}

#[test]
fn a_time_has_many_spellings() {
    for spelling in [
        "2026-09-17T12:00:00Z",
        "2026-09-17 12:00",
        "2026-09-17t14:00:00.000+02:00",
        "2026-09-17 12:00:00 UTC",
        "2026-09-17 07:00:00 -0500",
        "2026/9/17 12:00",
        "17.09.2026 12:00",
        "9/17/2026 12:00 PM",
        "20260917T120000Z",
        "Thu, 17 Sep 2026 12:00:00 GMT",
        "Thu Sep 17 14:00:00 2026 +0200",
        "September 17th, 2026 at 12:00",
        "1789646400",
        "-20d",
        "-2w6d",
        "-480h",
        "20 days ago",
        "-19d 23h 60m",
    ] {
        assert_eq!(created(spelling), "2026-09-17T12:00:00Z", "{spelling}");
    }
    for spelling in ["2026-09-17", "17 Sep 2026", "17-Sep-2026", "20260917"] {
        assert_eq!(created(spelling), "2026-09-17T00:00:00Z", "{spelling}");
    }
}

#[test]
fn an_ambiguous_time_is_refused_by_its_cause() {
    for (spelling, cause) in [
        ("01/02/2026", "write `2026-01-02` or `2026-02-01`"),
        ("17/09/26", "the year needs four digits"),
        ("20d", "write `-20d` or `+20d`"),
        ("-20", "has no unit"),
        ("2026-09-17 12:00 CST", "give the offset"),
        ("2026-02-30", "not a day of the calendar"),
        ("+1d", "after the world's `now`"),
        ("-900y", "before 1970"),
        ("soon", "is not a time"),
    ] {
        let said = refusal(&with_repo(&format!("issues: [{{created: '{spelling}'}}]")));
        assert!(said.starts_with("world.yaml:2: ") && said.contains(cause), "{said}");
    }
}
