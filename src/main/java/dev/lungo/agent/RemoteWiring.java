package dev.lungo.agent;

/** The web and object storage. */
final class RemoteWiring {
  private RemoteWiring() {}

  static void plug(Parts parts) {}

  static void plug(Parts parts, ProviderWiring provider, SafetyWiring safety) {}
}
