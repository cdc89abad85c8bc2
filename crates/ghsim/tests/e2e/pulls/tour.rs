use crate::support::*;

#[test]
fn a_days_work_with_gh_git_and_curl_goes_as_on_github() {
    let Some(shared) = shared() else { return };
    let folder = Folder::new();
    let mut command = folder.command("ghsim exec \"$TOUR/world.yaml\" -- bash \"$TOUR/tour.sh\"");
    Ran::of(command.env("TOUR", shared.join("acceptance"))).says("checks hold").ok();
}
