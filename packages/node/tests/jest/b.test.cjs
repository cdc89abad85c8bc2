/* global afterEach, beforeAll, beforeEach, expect, jest, test */
const { ghsim } = require("ghsim/jest");

let early, world;

beforeAll(async () => {
  early = await ghsim().catch((error) => error);
});

beforeEach(async () => {
  jest.useFakeTimers();
  world = await ghsim("../world.yaml");
});

afterEach(() => jest.useRealTimers());

test("passes: a hook starts the world, under fake timers", async () => {
  expect(await (await world.fetch("https://api.github.com/users/bob")).json()).toHaveProperty("id");
  expect(await world.calls()).toEqual([expect.objectContaining({ path: "/users/bob" })]);
  expect(early.message).toContain("belongs in `beforeEach`");
  await expect(world.expect({ effects: [{ body: expect.anything() }] })).rejects.toThrow("matcher");
});
