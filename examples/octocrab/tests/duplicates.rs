use duplicates::close_duplicates;
use ghsim::Sim;
use octocrab::Octocrab;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const WORLD: &str = "
repos:
  acme/app:
    issues: [Crash on start, {repeat: 100, title: 'Wish {{n}}'}, crash on START]
    pulls: [Crash on start]
";

fn client(sim: &Sim) -> Result<Octocrab, Box<dyn std::error::Error>> {
    let token = sim.token(sim.viewer())?;
    Ok(Octocrab::builder().base_uri(sim.url())?.personal_token(token).build()?)
}

#[tokio::test]
async fn a_duplicate_on_the_second_page_is_closed() -> Outcome {
    let sim = Sim::start(WORLD)?;
    assert_eq!(close_duplicates(&client(&sim)?, "acme", "app").await?, [102]);
    sim.expect(
        "effects:
           - {event: issue_comment.created, number: 102, body: 'This repeats #1.'}
           - {event: issues.closed, number: 102}",
    )?;
    Ok(())
}

#[tokio::test]
async fn nothing_is_closed_without_its_explanation() -> Outcome {
    let sim = Sim::start(WORLD)?;
    sim.step("faults: [{match: issues/create-comment, status: 403}]")?;
    assert!(close_duplicates(&client(&sim)?, "acme", "app").await.is_err());
    sim.expect("effects: []")?;
    Ok(sim.finish()?)
}
