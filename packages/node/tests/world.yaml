users: [alice, bob]
repos:
  acme/app:
    collaborators: {bob: write}
    issues: [Crash]
    pulls: [{title: Fix, checks: {test: {conclusion: failure, log: boom}}}]
