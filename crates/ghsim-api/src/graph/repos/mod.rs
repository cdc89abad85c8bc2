mod commit;
mod commit_comment;
mod community;
mod deployment;
mod fittings;
mod git_ref;
mod list;
mod object;
mod ref_mutations;
mod release;
mod repository;
mod repository_mutations;

use ghsim_core::{
    identity::Permission,
    repos::{Language, License, Repo, is_valid_topic},
};
use ghsim_graphql::{Field, Value};

use super::{Area, Failure, Graph, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    query,
    repository,
    kinds: &[
        Kind::Activity,
        Kind::Blob,
        Kind::CodeOfConduct,
        Kind::Commit,
        Kind::CommitComment,
        Kind::Comparison,
        Kind::DeployKey,
        Kind::Deployment,
        Kind::DeploymentStatus,
        Kind::Language,
        Kind::License,
        Kind::Ref,
        Kind::Release,
        Kind::ReleaseAsset,
        Kind::Repository,
        Kind::RepositoryInvitation,
        Kind::RepositoryTopic,
        Kind::Tag,
        Kind::Topic,
        Kind::Tree,
    ],
    node,
    mutations: &[
        ("createRepository", repository_mutations::create),
        ("cloneTemplateRepository", repository_mutations::create),
        ("updateRepository", repository_mutations::update),
        ("archiveRepository", repository_mutations::archive),
        ("unarchiveRepository", repository_mutations::archive),
        ("updateTopics", repository_mutations::update_topics),
        ("createRef", ref_mutations::create),
        ("updateRef", ref_mutations::update),
        ("updateRefs", ref_mutations::update_many),
        ("deleteRef", ref_mutations::delete),
        ("mergeBranch", ref_mutations::merge),
        ("createCommitOnBranch", ref_mutations::commit),
        ("createDeployment", deployment::create),
        ("createDeploymentStatus", deployment::report),
        ("deleteDeployment", deployment::delete),
    ],
};

fn query<'w>(graph: Graph<'w>, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "license" => License::named(&field.arg::<String>("key")?).map(repository::license).into(),
        "licenses" => Value::list(License::offered().into_iter().map(repository::license)),
        "repository" => {
            let name =
                format!("{}/{}", field.arg::<String>("owner")?, field.arg::<String>("name")?);
            graph.repository(named(graph, &name, field.arg("followRenames")?)?)
        }
        _ => return Ok(None),
    }))
}

fn named<'w>(graph: Graph<'w>, name: &str, follows_renames: bool) -> Result<&'w Repo> {
    let repo = graph
        .world()
        .repo_named(name)
        .filter(|repo| follows_renames || repo.full_name.eq_ignore_ascii_case(name));
    let missing =
        || Failure::not_found(format!("Could not resolve to a Repository with the name '{name}'."));
    repo.filter(|repo| graph.tx.can_see(repo)).ok_or_else(missing)
}

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    let parts = [
        git_field,
        release::repository_field,
        community::repository_field,
        fittings::repository_field,
    ];
    parts.iter().find_map(|part| part(graph, repo, field).transpose()).transpose()
}

/// The fields of `Repository` that show its content.
fn git_field<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    if !matches!(field.name(), "defaultBranchRef" | "ref" | "refs" | "object" | "submodules") {
        return Ok(None);
    }
    graph.tx.require_read(repo.id, Permission::Contents)?;
    Ok(Some(match field.name() {
        "defaultBranchRef" => graph.git_ref(repo, &repo.default_ref()),
        "ref" => repo
            .find_ref(&field.arg::<String>("qualifiedName")?)
            .map(|(name, _)| graph.git_ref(repo, name))
            .into(),
        "refs" => graph.refs(repo, field)?,
        "submodules" => graph.submodules(repo, repo.head(), field)?,
        _ => {
            let (oid, expression): (Option<String>, Option<String>) =
                (field.arg("oid")?, field.arg("expression")?);
            let expression = oid.or(expression).unwrap_or_default();
            let path = expression.split_once(':').map_or("", |(_, path)| path);
            graph
                .world()
                .resolve_object(repo, &expression)
                .map(|oid| graph.git_object(repo, oid, path))
                .into()
        }
    }))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let home = || graph.home_of(id, Permission::Contents);
    let found = match id.kind {
        Kind::Repository => graph.repository(graph.tx.visible_repo(id.id()?).ok()?),
        Kind::Release => graph.release(home()?, graph.tx.release(home()?.id, id.id()?).ok()?),
        Kind::ReleaseAsset => {
            let (release, asset) = graph.tx.asset(home()?.id, id.id()?).ok()?;
            graph.asset(home()?, release, asset)
        }
        Kind::CommitComment => {
            graph.commit_comment(home()?, home()?.commit_comment(id.id()?).ok()?)
        }
        Kind::Deployment | Kind::DeploymentStatus => deployment::node(graph, id)?,
        Kind::DeployKey => fittings::key_node(graph, id)?,
        Kind::RepositoryInvitation => fittings::invitation_node(graph, id)?,
        Kind::Activity => graph.push(home()?, home()?.activity.get(&id.id()?)?),
        Kind::CodeOfConduct => community::code_of_conduct(graph, home()?)?,
        Kind::Comparison => git_ref::comparison_node(graph, home()?, id.name()?)?,
        Kind::Language => object::language(Language::named(id.name()?)?),
        Kind::License => repository::license(License::with_key(id.name()?)?),
        Kind::Topic => repository::topic(id.name().filter(|name| is_valid_topic(name))?),
        Kind::RepositoryTopic => {
            let repo = graph.home_of(id, Permission::Metadata)?;
            let name = repo.settings.topics.iter().find(|name| Some(name.as_str()) == id.name())?;
            repository::repository_topic(graph, repo, name)
        }
        Kind::Ref => graph.git_ref(home()?, id.name()?),
        Kind::Commit | Kind::Tree | Kind::Blob | Kind::Tag => {
            graph.git_object(home()?, id.name()?.parse().ok()?, "")
        }
        _ => return None,
    };
    Some(found).filter(|found| !matches!(found, Value::Null))
}
