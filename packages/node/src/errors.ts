/** ghsim could not do what was asked, as with a bad world or a step that GitHub refuses. */
export class GhsimError extends Error {
  override name = "GhsimError";
  /** The HTTP status, if the server answered. */
  declare readonly status?: number;

  constructor(message: string, status?: number) {
    super(message);
    if (status) this.status = status;
  }
}

/** What happened in a world would fail or block a scenario. */
export class ExpectationError extends Error {
  override name = "ExpectationError";

  constructor(
    report: string,
    /** `blocked` means that the test proves nothing either way. */
    readonly verdict: "failed" | "blocked",
  ) {
    super(report);
  }
}
