// A Probot app that thanks whoever opens an issue.
module.exports = (app) => {
  app.on("issues.opened", (context) => {
    const body = `Thanks, @${context.payload.sender.login}!`;
    return context.octokit.rest.issues.createComment(context.issue({ body }));
  });
};
