package dev.lungo.agent;

/** The file tools, and the cap on every tool's output. */
final class FileWiring {
  private FileWiring() {}

  static void plug(Parts parts, ProviderWiring provider) {}
}
