package dev.lungo.agent;

/** The repository map, outlines and syntax errors. */
final class RepoMapWiring {
  private RepoMapWiring() {}

  static void plug(Parts parts, ProviderWiring provider) {}
}
