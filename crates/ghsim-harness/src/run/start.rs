//! A case's world, with its ports and its way to a model.

use ghsim_server::Server;
use ghsim_world::Seed;
use tokio::runtime::Handle;

use super::{
    RunOptions,
    obstacles::{bad_file, broken, server_problem},
    services::Port,
};
use crate::{
    Case, Evidence, Harness, Problem, ProblemKind, Scenario,
    agent::relay::{self, CopilotRelay},
    model::{self, ScriptedModel},
};

pub(super) fn start(
    case: &Case,
    options: &RunOptions,
    evidence: &mut Evidence,
) -> Result<(Server, Scenario, Vec<Port>), Vec<Problem>> {
    let mut obstacles = case.missing_programs();
    obstacles.extend(case.setup_problem.get().cloned());
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    let mut ports = Vec::new();
    for name in case.scenario.services.keys() {
        let port =
            Port::reserve().map_err(|error| vec![broken("cannot find a free port", error)])?;
        evidence.placeholders.insert(format!("port.{name}"), port.0.to_string());
        ports.push(port);
    }
    let (mut seed, mut scenario) =
        case.build(&mut evidence.placeholders).map_err(|error| vec![bad_file(&error)])?;
    if let Some(name) = seed.env_secrets().into_iter().find(|name| std::env::var_os(name).is_none())
    {
        let message = format!("a secret of the world needs the variable {name}, which is not set");
        let problem = Problem::new(ProblemKind::Infrastructure, message);
        return Err(vec![problem.help("set it, or give the secret a text in the world")]);
    }
    seed.setup.faults.extend(options.faults.iter().cloned());
    options.adapt.iter().for_each(|adapt| adapt(&mut scenario));
    let server = serve(case, &scenario, seed, options.server.clone())
        .map_err(|error| vec![server_problem(error)])?;
    options.variables.iter().for_each(|(name, value)| server.set_job_variable(name, value));
    Ok((server, scenario, ports))
}

/// Starts the world, with the scripted model or else with a way to the real ones.
fn serve(
    case: &Case,
    scenario: &Scenario,
    seed: Seed,
    mut options: ghsim_server::Options,
) -> ghsim_server::Result<Server> {
    let Some(replies) = scenario.model.as_ref().filter(|_| case.casting.is_scripted(scenario))
    else {
        let harnesses = case.casting.harnesses(scenario);
        options.allow.extend(harnesses.iter().flat_map(Harness::hosts));
        if scenario.model.is_some() && harnesses.is_empty() {
            options.allow.extend(model::HOSTS.iter().flat_map(|host| host.parse()));
        }
        let relay = CopilotRelay::wanted_by(&harnesses);
        options.extra_domains.extend(relay.iter().map(|_| relay::DOMAIN.to_owned()));
        let server = Server::start(&Handle::current(), seed, options)?;
        relay.into_iter().for_each(|relay| server.mount(relay));
        return Ok(server);
    };
    options.extra_domains.extend(model::HOSTS.map(str::to_owned));
    let server = Server::start(&Handle::current(), seed, options)?;
    ScriptedModel::mount(&server, replies);
    for (name, url) in model::routes(&server) {
        server.set_job_variable(name, url);
    }
    Ok(server)
}
