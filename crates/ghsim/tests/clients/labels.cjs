// Uses Octokit on github.com, or on the base URL that is given.
const { Octokit } = require("octokit");

async function main([baseUrl]) {
  const options = { auth: process.env.GH_TOKEN, throttle: { enabled: false } };
  const octokit = new Octokit(baseUrl ? { ...options, baseUrl } : options);
  const repo = { owner: "acme", repo: "app" };

  const { data } = await octokit.rest.issues.createLabel({ ...repo, name: "new" });
  await octokit.request(`PATCH ${data.url}`, { new_name: "newer" });
  const { viewer } = await octokit.graphql("{ viewer { login } }");
  const labels = await octokit.paginate(octokit.rest.issues.listLabelsForRepo, repo);
  console.log(`${viewer.login} ${labels.length}`);
}

main(process.argv.slice(2));
